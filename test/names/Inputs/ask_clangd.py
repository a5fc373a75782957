"""ask_clangd.py FILE WORD: what clangd says of each place in FILE that has the word."""
import json
import re
import subprocess
import sys
from pathlib import Path


class Clangd:
    def __init__(self):
        self.process = subprocess.Popen(["clangd-19", "--log=error", "--background-index=false"],
                                        stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        self.last_id = 0

    def tell(self, method, params, **more):
        body = json.dumps({"jsonrpc": "2.0", "method": method, "params": params, **more}).encode()
        self.process.stdin.write(b"Content-Length: %d\r\n\r\n%b" % (len(body), body))
        self.process.stdin.flush()

    def ask(self, method, params):
        self.last_id += 1
        self.tell(method, params, id=self.last_id)
        while True:
            length = int(self.process.stdout.readline().split(b":")[1])
            self.process.stdout.readline()
            message = json.loads(self.process.stdout.read(length))
            if message.get("id") == self.last_id:
                return message["result"]


def line_of(location):
    return location["range"]["start"]["line"] + 1


def main():
    path, word = Path(sys.argv[1]), sys.argv[2]
    uri, text = path.as_uri(), path.read_text()
    clangd = Clangd()
    clangd.ask("initialize", {"capabilities": {}})
    clangd.tell("textDocument/didOpen", {"textDocument": {"uri": uri, "languageId": "c", "text": text}})
    for number, line in enumerate(text.splitlines()):
        for found in re.finditer(rf"\b{word}\b", line):
            place = {"textDocument": {"uri": uri}, "position": {"line": number, "character": found.start()}}
            definitions = [f"{Path(each['uri']).name}:{line_of(each)}"
                           for each in clangd.ask("textDocument/definition", place)]
            uses = clangd.ask("textDocument/references", {**place, "context": {"includeDeclaration": False}})
            lines = sorted({line_of(each) for each in uses if each["uri"].endswith(path.name)})
            hover = clangd.ask("textDocument/hover", place)
            shown = " ".join(hover["contents"]["value"].split()) if hover else "nothing"
            print(f"line {number + 1}: defined at {' '.join(definitions)}; used at", *lines, end=f"; shows {shown}\n")
    clangd.ask("shutdown", None)
    clangd.tell("exit", None)
    return clangd.process.wait()


if __name__ == "__main__":
    sys.exit(main())
