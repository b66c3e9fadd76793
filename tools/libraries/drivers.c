// What is timed of each library. A step reads `size` bytes of text, or the output of the step before it, and
// returns how many bytes it wrote.
#include <stdio.h>
#include <string.h>

#define STEP(name) long name(char *out, long room, char *in, long size)

#if defined(LIBRARY_zlib)
#include "zlib.h"
STEP(compress_all) { uLongf written = room; compress2(out, &written, in, size, 6); return written; }
STEP(decompress_all) { uLongf written = room; uncompress(out, &written, in, size); return written; }

#elif defined(LIBRARY_lz4)
#include "lz4hc.h"
STEP(compress_all) { return LZ4_compress_HC(in, out, size, room, 4); }
STEP(decompress_all) { return LZ4_decompress_safe(in, out, size, room); }

#elif defined(LIBRARY_bzip2)
#include "bzlib.h"
STEP(compress_all) { unsigned written = room; BZ2_bzBuffToBuffCompress(out, &written, in, size, 9, 0, 0); return written; }
STEP(decompress_all) { unsigned written = room; BZ2_bzBuffToBuffDecompress(out, &written, in, size, 0, 0); return written; }

#elif defined(LIBRARY_zstd)
#include "zstd.h"
STEP(compress_all) { return ZSTD_compress(out, room, in, size, 3); }
STEP(decompress_all) { return ZSTD_decompress(out, room, in, size); }

#elif defined(LIBRARY_libdeflate)
#include "libdeflate.h"
STEP(compress_all) {
    struct libdeflate_compressor *compressor = libdeflate_alloc_compressor(6);
    long written = libdeflate_gzip_compress(compressor, in, size, out, room);
    libdeflate_free_compressor(compressor);
    return written;
}

STEP(decompress_all) {
    struct libdeflate_decompressor *decompressor = libdeflate_alloc_decompressor();
    size_t written = 0;
    libdeflate_gzip_decompress(decompressor, in, size, out, room, &written);
    libdeflate_free_decompressor(decompressor);
    return written;
}

#elif defined(LIBRARY_expat)
#include "expat.h"
static void count_element(void *total, const char *name, const char **attributes) { *(long *)total += strlen(name); }
static void count_text(void *total, const char *text, int length) { *(long *)total += length; }

// The text, with an element around each of its lines.
static long as_document(char *out, char *in, long size) {
    char *end = stpcpy(out, "<text><line>");
    for (long at = 0; at < size; at++) {
        if (in[at] == '\n') end = stpcpy(end, "</line><line a='b'>");
        else if (in[at] == '<' || in[at] == '>') end = stpcpy(end, "&lt;");
        else if (in[at] >= ' ' && in[at] != '&') *end++ = in[at];
    }
    return stpcpy(end, "</line></text>") - out;
}

STEP(parse) {
    static char document[1 << 24];
    static long length;
    if (!length) length = as_document(document, in, size);
    long total = 0;
    XML_Parser parser = XML_ParserCreate(NULL);
    XML_SetUserData(parser, &total);
    XML_SetStartElementHandler(parser, count_element);
    XML_SetCharacterDataHandler(parser, count_text);
    int is_well_formed = XML_Parse(parser, document, length, 1);
    XML_ParserFree(parser);
    return is_well_formed ? sprintf(out, "%ld", total) : 0;
}

#elif defined(LIBRARY_sqlite)
#include "sqlite3.h"
static int append_row(void *end, int count, char **fields, char **names) {
    for (int at = 0; at < count; at++) *(char **)end += sprintf(*(char **)end, "%s|", fields[at]);
    return 0;
}

STEP(query) {
    const char *script =
        "create table sale (id integer primary key, shop integer, item text, price real);"
        "with recursive n(i) as (select 1 union all select i + 1 from n where i < 20000)"
        "  insert into sale select i, i * 7919 % 101, printf('item %d', i * 31 % 1009), i % 97 / 4.0 from n;"
        "create index by_item on sale (item);"
        "select shop, count(*), sum(price) from sale group by shop order by 3, 1;"
        "select count(*) from sale a join sale b on a.item = b.item where a.shop < 20 and b.item like '%7%';"
        "update sale set price = price * 2 where id % 3 = 0;"
        "select max(price), group_concat(distinct shop) from sale;";
    sqlite3 *database;
    char *end = out;
    sqlite3_open(":memory:", &database);
    int status = sqlite3_exec(database, script, append_row, &end, NULL);
    sqlite3_close(database);
    return status == SQLITE_OK ? end - out : 0;
}
#endif
