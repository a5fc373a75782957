"""Changes the bundle of a file behind its checksum, as pass/bodies/bundles.c lays that out.

bundles.py replace FILE OLD NEW        prints a bare bundle with that text replaced
bundles.py fuzz FILE ROUNDS COMMAND... runs the command with -fmissive-import= naming damaged copies of the file
"""
import random
import re
import struct
import subprocess
import sys
import tempfile
import zlib
from pathlib import Path

MAGIC, DIGITS, SIZES = b"missive-bodies:", 16, struct.Struct("<II")
COPIES_IN_A_ROUND = 40

IV = [0x6A09E667, 0xBB67AE85, 0x3C6EF372, 0xA54FF53A, 0x510E527F, 0x9B05688C, 0x1F83D9AB, 0x5BE0CD19]
PERMUTATION = [2, 6, 3, 10, 7, 0, 4, 13, 1, 11, 12, 5, 9, 14, 15, 8]
QUARTETS = [(0, 4, 8, 12), (1, 5, 9, 13), (2, 6, 10, 14), (3, 7, 11, 15),
            (0, 5, 10, 15), (1, 6, 11, 12), (2, 7, 8, 13), (3, 4, 9, 14)]
CHUNK, BLOCK, CHUNK_START, CHUNK_END, PARENT, ROOT = 1024, 64, 1, 2, 4, 8


def compress(chain: list[int], block: bytes, counter: int, flags: int) -> list[int]:
    def rotate(word: int, bits: int) -> int:
        return (word >> bits | word << 32 - bits) & 0xFFFFFFFF

    words = list(struct.unpack("<16I", block.ljust(BLOCK, b"\0")))
    state = [*chain, *IV[:4], counter, 0, len(block), flags]
    for _ in range(7):
        for place, (a, b, c, d) in enumerate(QUARTETS):
            for word, first, second in [(words[2 * place], 16, 12), (words[2 * place + 1], 8, 7)]:
                state[a] = state[a] + state[b] + word & 0xFFFFFFFF
                state[d] = rotate(state[d] ^ state[a], first)
                state[c] = state[c] + state[d] & 0xFFFFFFFF
                state[b] = rotate(state[b] ^ state[c], second)
        words = [words[each] for each in PERMUTATION]
    return [state[i] ^ state[i + 8] for i in range(8)]


def blake3(data: bytes, first_chunk: int = 0, root: int = ROOT) -> list[int]:
    """Python has no BLAKE3 of its own."""
    if len(data) > CHUNK:
        chunks = 1 << ((len(data) - 1) // CHUNK).bit_length() - 1
        halves = blake3(data[:chunks * CHUNK], first_chunk, 0) + blake3(data[chunks * CHUNK:], first_chunk + chunks, 0)
        return compress(IV, struct.pack("<16I", *halves), 0, PARENT | root)
    chain = IV
    for start in range(0, len(data), BLOCK):
        flags = (CHUNK_START if start == 0 else 0) | (CHUNK_END | root if start + BLOCK >= len(data) else 0)
        chain = compress(chain, data[start:start + BLOCK], first_chunk, flags)
    return chain


def unseal(file: bytes) -> bytes:
    start = file.index(MAGIC) + len(MAGIC) + DIGITS
    return zlib.decompressobj().decompress(file[start + SIZES.size:])


def seal(texts: bytes) -> bytes:
    packed = zlib.compress(texts)
    checked = SIZES.pack(len(packed), len(texts)) + packed
    low, high = blake3(checked)[:2]
    return MAGIC + b"%08x%08x" % (high, low) + checked


def damage_bytes(file: bytes, draw: random.Random) -> bytes:
    """The headers are at the two ends."""
    damaged = bytearray(file)
    for _ in range(draw.choice([1, 2, 8])):
        place = draw.choice([draw.randrange(len(file)), draw.randrange(200), -1 - draw.randrange(1500),
                             file.index(MAGIC) + draw.randrange(60)])
        damaged[place] = draw.choice([0, 255, draw.randrange(256)])
    return bytes(damaged[:draw.randrange(len(file))] if draw.random() < 0.2 else damaged)


def damage_texts(texts: bytes, draw: random.Random) -> bytes:
    """Drops, repeats or moves a few fields, lines or words, so that much of the result still parses."""
    pieces = re.split(draw.choice([rb"(?<=\0)", rb"(?<=\n)", rb"(?<=[ ,(\0\x80-\xff])"]), texts)
    for _ in range(draw.choice([1, 1, 3])):
        place = draw.randrange(1, len(pieces))
        alike = [piece for piece in pieces if piece[:1] == pieces[place][:1]]
        pieces[place] = draw.choice([b"", pieces[place] * 2, draw.choice(pieces), *draw.choices(alike, k=2)])
    return b"".join(pieces)


def fuzz(file: bytes, rounds: int, command: list[str]) -> None:
    """Each copy gets classes of its own, or only the first would be imported."""
    texts = unseal(file)
    for seed in range(rounds):
        draw, options = random.Random(seed), []
        with tempfile.TemporaryDirectory() as folder:
            for number in range(COPIES_IN_A_ROUND):
                path = Path(folder, str(number))
                renamed = texts.replace(b"\0msv_cls_W", b"\0msv_cls_%d" % number)
                path.write_bytes(seal(damage_texts(renamed, draw)) if number % 2 else damage_bytes(file, draw))
                options.append(f"-fmissive-import={path}")
            done = subprocess.run([*command, *options], stderr=subprocess.PIPE, text=True, errors="replace")
        if done.returncode:
            sys.exit(f"round {seed} gave status {done.returncode}:\n{done.stderr[-3000:]}")


if __name__ == "__main__":
    contents = Path(sys.argv[2]).read_bytes()
    if sys.argv[1] == "replace":
        sys.stdout.buffer.write(seal(unseal(contents).replace(sys.argv[3].encode(), sys.argv[4].encode())))
    else:
        fuzz(contents, int(sys.argv[3]), sys.argv[4:])
