	.arch armv8.2-a+dotprod+i8mm

	.text
	.p2align 6
	.globl count
	.type count, STT_FUNC
count:
	.cfi_startproc
	movz w2, #0
	cmp x1, #0
	b.le .L0_376
	cmp x1, #1
	b.hs .L0_32
	movz w3, #0
	movz w2, #0
	b .L0_352
.L0_32:
	movz w2, #0
	movz w3, #0
	cmp x1, #64
	b.lo .L0_180
	movi v0.16b, #10
	movi v1.16b, #1
	sub x4, x1, #64
	movz w3, #0
	movz w2, #0
.L0_68:
	add x5, x0, x3
	ldr q2, [x5]
	cmeq v2.16b, v2.16b, v0.16b
	and v2.16b, v1.16b, v2.16b
	addv b2, v2.16b
	fmov w6, s2
	add x2, x2, x6
	ldr q2, [x5, #16]
	cmeq v2.16b, v2.16b, v0.16b
	and v2.16b, v1.16b, v2.16b
	addv b2, v2.16b
	fmov w6, s2
	add x2, x2, x6
	ldr q2, [x5, #32]
	cmeq v2.16b, v2.16b, v0.16b
	and v2.16b, v1.16b, v2.16b
	addv b2, v2.16b
	fmov w6, s2
	add x2, x2, x6
	ldr q2, [x5, #48]
	cmeq v2.16b, v2.16b, v0.16b
	and v2.16b, v1.16b, v2.16b
	addv b2, v2.16b
	fmov w5, s2
	add x2, x2, x5
	add x3, x3, #64
	cmp x3, x4
	b.ls .L0_68
.L0_180:
	sub x4, x1, x3
	cmp x4, #16
	b.lo .L0_240
	movi v0.16b, #10
	movi v1.16b, #1
	sub x4, x1, #16
.L0_204:
	ldr q2, [x0, x3]
	cmeq v2.16b, v2.16b, v0.16b
	and v2.16b, v1.16b, v2.16b
	addv b2, v2.16b
	fmov w5, s2
	add x2, x2, x5
	add x3, x3, #16
	cmp x3, x4
	b.ls .L0_204
.L0_240:
	cmp x3, x1
	b.eq .L0_328
	add x4, x0, x3
	and w4, w4, #0xfff
	cmp x4, #4080
	b.hi .L0_328
	sub x4, x1, x3
	add x3, x0, x3
	ldr q0, [x3]
	movi v1.16b, #10
	cmeq v0.16b, v0.16b, v1.16b
	and w3, w4, #0xff
	dup v1.16b, w3
	ldr q2, .L0_pool+0
	cmhi v1.16b, v1.16b, v2.16b
	and v0.16b, v1.16b, v0.16b
	movi v1.16b, #1
	and v0.16b, v1.16b, v0.16b
	addv b0, v0.16b
	fmov w3, s0
	add x2, x2, x3
	mov x3, x1
.L0_328:
	cmp x3, x1
	b.eq .L0_376
	nop
	nop
	nop
	nop
.L0_352:
	ldrb w4, [x0, x3]
	cmp w4, #10
	csinc x2, x2, x2, ne
	add x3, x3, #1
	cmp x3, x1
	b.ne .L0_352
.L0_376:
	mov x0, x2
	ret
	.cfi_endproc
	.size count, . - count
.L0_pool:
	.byte 0,1,2,3,4,5,6,7,8,9,10,11,12,13,14,15

	.section .note.GNU-stack,"",@progbits
