	.arch armv8.2-a+dotprod+i8mm

	.text
	.p2align 6
	.globl search
	.type search, STT_FUNC
search:
	.cfi_startproc
	movn x3, #0
	cmp x2, #0
	b.le .L0_636
	dup v0.4s, w1
	movz w4, #4096
	movz w5, #64
	movz w3, #0
.L0_28:
	add x6, x0, x3, lsl #2
	and w6, w6, #0xfff
	sub x6, x4, x6
	lsr x6, x6, #2
	sub x7, x2, x3
	cmp x7, x6
	csel x6, x7, x6, lo
	add x7, x3, x6
	cmp x6, #1
	b.lo .L0_608
	cmp x3, #64
	csel x8, x3, x5, hi
	cmp x7, x8
	csel x8, x7, x8, lo
	sub x9, x8, x3
	cmp x9, #4
	b.lo .L0_160
	sub x8, x8, #4
.L0_100:
	lsl x9, x3, #2
	ldr q1, [x0, x9]
	cmeq v1.4s, v1.4s, v0.4s
	shrn v1.8b, v1.8h, #4
	fmov x9, d1
	cbnz x9, .L0_140
	add x3, x3, #4
	cmp x3, x8
	b.ls .L0_100
	b .L0_160
.L0_140:
	rbit x6, x9
	clz x6, x6
	lsr w6, w6, #4
	add x3, x3, x6
	b .L0_588
.L0_160:
	sub x8, x7, x3
	cmp x8, #16
	b.lo .L0_368
	sub x8, x7, #16
.L0_176:
	add x9, x0, x3, lsl #2
	ldp q1, q2, [x9]
	cmeq v1.4s, v1.4s, v0.4s
	cmeq v2.4s, v2.4s, v0.4s
	ldp q3, q4, [x9, #32]
	cmeq v3.4s, v3.4s, v0.4s
	cmeq v4.4s, v4.4s, v0.4s
	orr v5.16b, v1.16b, v2.16b
	orr v5.16b, v5.16b, v3.16b
	orr v5.16b, v5.16b, v4.16b
	umaxp v5.4s, v5.4s, v5.4s
	fmov x9, d5
	cbnz x9, .L0_244
	add x3, x3, #16
	cmp x3, x8
	b.ls .L0_176
	b .L0_368
.L0_244:
	shrn v4.8b, v4.8h, #4
	fmov x6, d4
	rbit x6, x6
	clz x6, x6
	lsr w6, w6, #4
	shrn v3.8b, v3.8h, #4
	fmov x8, d3
	rbit x9, x8
	clz x9, x9
	lsr w9, w9, #4
	add x9, x9, #8
	add x6, x6, #12
	cmp x8, #0
	csel x6, x9, x6, ne
	shrn v2.8b, v2.8h, #4
	fmov x8, d2
	rbit x9, x8
	clz x9, x9
	lsr w9, w9, #4
	add x9, x9, #4
	cmp x8, #0
	csel x6, x9, x6, ne
	shrn v1.8b, v1.8h, #4
	fmov x8, d1
	rbit x9, x8
	clz x9, x9
	lsr w9, w9, #4
	cmp x8, #0
	csel x6, x9, x6, ne
	add x3, x3, x6
	b .L0_588
.L0_368:
	sub x8, x7, x3
	cmp x8, #4
	b.lo .L0_444
	sub x8, x7, #4
.L0_384:
	lsl x9, x3, #2
	ldr q1, [x0, x9]
	cmeq v1.4s, v1.4s, v0.4s
	shrn v1.8b, v1.8h, #4
	fmov x9, d1
	cbnz x9, .L0_424
	add x3, x3, #4
	cmp x3, x8
	b.ls .L0_384
	b .L0_444
.L0_424:
	rbit x6, x9
	clz x6, x6
	lsr w6, w6, #4
	add x3, x3, x6
	b .L0_588
.L0_444:
	cmp x3, x7
	b.eq .L0_512
	cmp x6, #4
	b.lo .L0_512
	add x3, x0, x7, lsl #2
	ldr q1, [x3, #-16]
	cmeq v1.4s, v1.4s, v0.4s
	shrn v1.8b, v1.8h, #4
	fmov x3, d1
	sub x6, x7, #4
	cbz x3, .L0_508
	rbit x3, x3
	clz x3, x3
	lsr w3, w3, #4
	add x3, x6, x3
	b .L0_588
.L0_508:
	mov x3, x7
.L0_512:
	sub x6, x7, x3
	cmp x6, #1
	b.lo .L0_588
	sub x6, x7, #1
	nop
	nop
	nop
	nop
.L0_544:
	ldr w8, [x0, x3, lsl #2]
	cmp w8, w1
	cset w8, eq
	b.eq .L0_576
	add x3, x3, #1
	cmp x3, x6
	b.ls .L0_544
	b .L0_588
.L0_576:
	rbit x6, x8
	clz x6, x6
	add x3, x3, x6
.L0_588:
	cmp x3, x2
	b.eq .L0_644
	cmp x3, x7
	b.eq .L0_28
	nop
.L0_608:
	ldr w4, [x0, x3, lsl #2]
	cmp w4, w1
	b.eq .L0_636
	add x3, x3, #1
	cmp x3, x2
	b.ne .L0_608
	movn x3, #0
.L0_636:
	mov x0, x3
	ret
.L0_644:
	movn x3, #0
	mov x0, x3
	ret
	.cfi_endproc
	.size search, . - search

	.section .note.GNU-stack,"",@progbits
