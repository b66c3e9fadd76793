/* Put in front of every file of generated functions. */
typedef signed char i8;
typedef short i16;
typedef int i32;
typedef long i64;
typedef unsigned char u8;
typedef unsigned short u16;
typedef unsigned u32;
typedef unsigned long u64;
typedef float f32;
typedef double f64;

/* An integer at any address, among bytes. */
#define FIELD(type, address) (((struct __attribute__((packed, may_alias)) { type value; } *)(address))->value)

/* Defined by the runner. `opaque` is pure, `record` logs its calls in order, and `bump` adds 1 to *p. */
__attribute__((const, nothrow)) u32 opaque(u32 x);
__attribute__((nothrow)) void record(i64 x);
__attribute__((nothrow)) void bump(u32 *p);

static inline i32 clamp(i32 x, i32 low, i32 high) { return x < low ? low : x > high ? high : x; }
static inline _Bool get_bit(const u8 *bits, i64 at) { return bits[at >> 3] >> (at & 7) & 1; }
static inline void put_bit(u8 *bits, i64 at, _Bool on) { bits[at >> 3] ^= (-on ^ bits[at >> 3]) & 1 << (at & 7); }
