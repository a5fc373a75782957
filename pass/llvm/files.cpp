// Wrappers for LLVM's hashing, compression, and readers of archives and ELF files.
#include "transfer.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/BinaryFormat/Magic.h>
#include <llvm/Object/Archive.h>
#include <llvm/Object/ELF.h>
#include <llvm/Support/BLAKE3.h>
#include <llvm/Support/Compression.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/MemoryBuffer.h>

using namespace llvm;
using namespace llvm::object;

namespace {

ArrayRef<uint8_t> arrayOf(byte_span bytes) { return {reinterpret_cast<const uint8_t *>(bytes.start), bytes.size}; }
byte_span spanOf(StringRef text) { return {text.data(), text.size()}; }

const char *keep(bridge_arena *arena, StringRef text) {
    return static_cast<char *>(memcpy(bridge_allocate(arena, text.size() + 1), text.data(), text.size()));
}

Error visitSymbols(const ELF64LEFile &file, const ELF64LE::Shdr &table, const file_visitor &visitor) {
    auto names = file.getStringTableForSymtab(table);
    if (!names)
        return names.takeError();
    auto symbols = file.symbols(&table);
    if (!symbols)
        return symbols.takeError();
    for (const auto &symbol : *symbols) {
        auto name = symbol.getName(*names);
        if (!name)
            return name.takeError();
        visitor.dynamic_symbol(visitor.data, spanOf(*name));
    }
    return Error::success();
}

Error visitSections(StringRef bytes, file_part part, const file_visitor &visitor) {
    auto file = ELF64LEFile::create(bytes);
    if (!file)
        return file.takeError();
    auto sections = file->sections();
    if (!sections)
        return sections.takeError();
    for (const auto &section : *sections) {
        if (section.sh_type == ELF::SHT_DYNSYM)
            if (Error error = visitSymbols(*file, section, visitor))
                return error;
        if (section.sh_type != ELF::SHT_PROGBITS)
            continue;
        auto name = file->getSectionName(section);
        if (!name)
            return name.takeError();
        auto contents = file->getSectionContents(section);
        if (!contents)
            return contents.takeError();
        std::string terminated = name->str();
        part.section = terminated.c_str();
        part.contents = spanOf(toStringRef(*contents));
        visitor.part(visitor.data, &part);
    }
    return Error::success();
}

Error visitObject(StringRef bytes, const char *member, const file_visitor &visitor) {
    file_magic kind = identify_magic(bytes);
    file_part part{member, nullptr, kind == file_magic::bitcode, kind == file_magic::elf_shared_object, spanOf(bytes)};
    if (getElfArchType(bytes) == std::pair<unsigned char, unsigned char>(ELF::ELFCLASS64, ELF::ELFDATA2LSB) &&
        bytes.starts_with(ELF::ElfMagic))
        return visitSections(bytes, part, visitor);
    visitor.part(visitor.data, &part);
    return Error::success();
}

void report(Error error, const file_visitor &visitor) {
    if (error)
        visitor.damage(visitor.data, toString(std::move(error)).c_str());
}

Error visitMember(const Archive::Child &child, const file_visitor &visitor) {
    auto contents = child.getMemoryBufferRef();
    if (!contents)
        return contents.takeError();
    return visitObject(contents->getBuffer(), contents->getBufferIdentifier().str().c_str(), visitor);
}

Error visitArchive(MemoryBufferRef bytes, const file_visitor &visitor) {
    auto archive = Archive::create(bytes);
    if (!archive)
        return archive.takeError();
    Error error = Error::success();
    for (const Archive::Child &child : (*archive)->children(error))
        report(visitMember(child, visitor), visitor);
    return error;
}

} // namespace

uint64_t bridge_hash(byte_span bytes) {
    return support::endian::read64le(BLAKE3::hash<sizeof(uint64_t)>(arrayOf(bytes)).data());
}

byte_span bridge_compress(bridge_arena *arena, byte_span bytes) {
    SmallVector<uint8_t, 0> packed;
    compression::zlib::compress(arrayOf(bytes), packed, compression::zlib::BestSizeCompression);
    return {keep(arena, toStringRef(packed)), packed.size()};
}

bool bridge_decompress(byte_span packed, char *into, size_t size) {
    size_t found = size;
    Error error = compression::zlib::decompress(arrayOf(packed), reinterpret_cast<uint8_t *>(into), found);
    return !errorToBool(std::move(error)) && found == size;
}

const char *bridge_visit_file(bridge_arena *arena, const char *path, const file_visitor *visitor) {
    if (sys::fs::exists(path) && !sys::fs::is_regular_file(path))
        return "it is not a regular file";
    auto file = MemoryBuffer::getFile(path, /*IsText=*/false, /*RequiresNullTerminator=*/false);
    if (!file)
        return keep(arena, file.getError().message());
    StringRef bytes = (*file)->getBuffer();
    bool isArchive = identify_magic(bytes) == file_magic::archive;
    report(isArchive ? visitArchive(**file, *visitor) : visitObject(bytes, nullptr, *visitor), *visitor);
    return nullptr;
}
