	.arch armv8.2-a+dotprod+i8mm

	.text
	.p2align 6
	.globl dot
	.type dot, STT_FUNC
dot:
	.cfi_startproc
	movi v0.2d, #0x0
	cmp x2, #0
	b.le .L0_324
	cmp x2, #4
	b.hs .L0_32
	movz w3, #0
	movi v0.2d, #0x0
	b .L0_300
.L0_32:
	ldr q0, .L0_pool+0
	movz w3, #0
	cmp x2, #32
	b.lo .L0_240
	sub x4, x2, #32
	movz w3, #0
	ldr q0, .L0_pool+0
	movi v1.4s, #128, lsl #24
	movi v2.4s, #128, lsl #24
	movi v3.4s, #128, lsl #24
	movi v4.4s, #128, lsl #24
	movi v5.4s, #128, lsl #24
	movi v6.4s, #128, lsl #24
	movi v7.4s, #128, lsl #24
	nop
	nop
.L0_96:
	add x5, x0, x3, lsl #2
	ldr q16, [x5]
	add x6, x1, x3, lsl #2
	ldr q17, [x6]
	fmla v0.4s, v17.4s, v16.4s
	ldr q16, [x5, #16]
	ldr q17, [x6, #16]
	fmla v1.4s, v17.4s, v16.4s
	ldr q16, [x5, #32]
	ldr q17, [x6, #32]
	fmla v2.4s, v17.4s, v16.4s
	ldr q16, [x5, #48]
	ldr q17, [x6, #48]
	fmla v3.4s, v17.4s, v16.4s
	ldr q16, [x5, #64]
	ldr q17, [x6, #64]
	fmla v4.4s, v17.4s, v16.4s
	ldr q16, [x5, #80]
	ldr q17, [x6, #80]
	fmla v5.4s, v17.4s, v16.4s
	ldr q16, [x5, #96]
	ldr q17, [x6, #96]
	fmla v6.4s, v17.4s, v16.4s
	ldr q16, [x5, #112]
	ldr q17, [x6, #112]
	fmla v7.4s, v17.4s, v16.4s
	add x3, x3, #32
	cmp x3, x4
	b.ls .L0_96
	fadd v0.4s, v0.4s, v1.4s
	fadd v1.4s, v2.4s, v3.4s
	fadd v2.4s, v4.4s, v5.4s
	fadd v3.4s, v6.4s, v7.4s
	fadd v0.4s, v0.4s, v1.4s
	fadd v1.4s, v2.4s, v3.4s
	fadd v0.4s, v0.4s, v1.4s
.L0_240:
	sub x4, x2, x3
	cmp x4, #4
	b.lo .L0_284
	sub x4, x2, #4
.L0_256:
	lsl x5, x3, #2
	ldr q1, [x0, x5]
	ldr q2, [x1, x5]
	fmla v0.4s, v2.4s, v1.4s
	add x3, x3, #4
	cmp x3, x4
	b.ls .L0_256
.L0_284:
	faddp v0.4s, v0.4s, v0.4s
	faddp s0, v0.2s
	cmp x3, x2
	b.eq .L0_324
.L0_300:
	ldr s1, [x0, x3, lsl #2]
	ldr s2, [x1, x3, lsl #2]
	fmadd s0, s2, s1, s0
	add x3, x3, #1
	cmp x3, x2
	b.ne .L0_300
.L0_324:
	ret
	.cfi_endproc
	.size dot, . - dot
	.byte 0,0,0,0,0,0,0,0
.L0_pool:
	.byte 0,0,0,0,0,0,0,128,0,0,0,128,0,0,0,128

	.section .note.GNU-stack,"",@progbits
