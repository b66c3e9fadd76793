	.arch armv8.2-a+dotprod+i8mm

	.text
	.p2align 6
	.globl narrow_arithmetic
	.type narrow_arithmetic, STT_FUNC
narrow_arithmetic:
	.cfi_startproc
	cmp x4, #0
	b.le .L0_340
	cmp x4, #16
	b.hs .L0_88
	movz w5, #258
	movk w5, #257, lsl #16
	movz w6, #0
	nop
.L0_32:
	ldrb w7, [x1, x6]
	ldrb w8, [x3, x6]
	ldrb w9, [x2, x6]
	eor w10, w8, #0xff
	mul w9, w10, w9
	madd w7, w8, w7, w9
	and w7, w7, #0xffff
	mul x7, x7, x5
	lsr x7, x7, #32
	strb w7, [x0, x6]
	add x6, x6, #1
	cmp x6, x4
	b.ne .L0_32
	b .L0_340
.L0_88:
	movi v0.2d, #0x0
	movi v1.2d, #0xff00ff00ff00ff
	ldr q2, .L0_pool+0
	sub x5, x4, #16
	movz w6, #0
.L0_108:
	ldr q3, [x1, x6]
	ldr q4, [x3, x6]
	zip1 v5.16b, v4.16b, v0.16b
	zip2 v6.16b, v4.16b, v0.16b
	ldr q7, [x2, x6]
	zip1 v16.16b, v7.16b, v0.16b
	zip2 v7.16b, v7.16b, v0.16b
	eor v5.16b, v5.16b, v1.16b
	eor v6.16b, v6.16b, v1.16b
	mul v5.8h, v5.8h, v16.8h
	mul v6.8h, v6.8h, v7.8h
	umlal v5.8h, v4.8b, v3.8b
	umlal2 v6.8h, v4.16b, v3.16b
	umull v3.4s, v5.4h, v2.4h
	umull2 v4.4s, v5.8h, v2.8h
	umull v5.4s, v6.4h, v2.4h
	umull2 v6.4s, v6.8h, v2.8h
	uzp2 v3.8h, v3.8h, v4.8h
	uzp2 v4.8h, v5.8h, v6.8h
	shrn v3.8b, v3.8h, #7
	shrn2 v3.16b, v4.8h, #7
	str q3, [x0, x6]
	add x6, x6, #16
	cmp x6, x5
	b.ls .L0_108
	cmp x6, x4
	b.eq .L0_340
	cmp x4, #16
	b.lo .L0_340
	add x1, x1, x4
	ldr q0, [x1, #-16]
	movi v1.2d, #0x0
	add x1, x3, x4
	ldr q2, [x1, #-16]
	zip1 v3.16b, v2.16b, v1.16b
	zip2 v4.16b, v2.16b, v1.16b
	add x1, x2, x4
	ldr q5, [x1, #-16]
	zip1 v6.16b, v5.16b, v1.16b
	zip2 v1.16b, v5.16b, v1.16b
	movi v5.2d, #0xff00ff00ff00ff
	eor v3.16b, v3.16b, v5.16b
	eor v4.16b, v4.16b, v5.16b
	mul v3.8h, v3.8h, v6.8h
	mul v1.8h, v4.8h, v1.8h
	umlal v3.8h, v2.8b, v0.8b
	umlal2 v1.8h, v2.16b, v0.16b
	ldr q0, .L0_pool+0
	umull v2.4s, v3.4h, v0.4h
	umull2 v3.4s, v3.8h, v0.8h
	umull v4.4s, v1.4h, v0.4h
	umull2 v0.4s, v1.8h, v0.8h
	uzp2 v1.8h, v2.8h, v3.8h
	uzp2 v0.8h, v4.8h, v0.8h
	shrn v1.8b, v1.8h, #7
	shrn2 v1.16b, v0.8h, #7
	add x0, x0, x4
	str q1, [x0, #-16]
.L0_340:
	ret
	.cfi_endproc
	.size narrow_arithmetic, . - narrow_arithmetic
	.byte 0,0,0,0,0,0,0,0
.L0_pool:
	.byte 129,128,129,128,129,128,129,128,129,128,129,128,129,128,129,128

	.section .note.GNU-stack,"",@progbits
