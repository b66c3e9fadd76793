	.arch armv8.2-a+dotprod+i8mm

	.text
	.p2align 6
	.globl saxpy
	.type saxpy, STT_FUNC
saxpy:
	.cfi_startproc
	cmp x2, #0
	b.le .L0_252
	cmp x2, #4
	b.hs .L0_24
	movz w3, #0
	b .L0_224
.L0_24:
	dup v1.4s, v0.s[0]
	movz w3, #0
	cmp x2, #16
	b.lo .L0_148
	sub x4, x2, #16
	movz w3, #0
	nop
	nop
	nop
	nop
.L0_64:
	add x5, x1, x3, lsl #2
	ldr q2, [x5]
	add x6, x0, x3, lsl #2
	ldr q3, [x6]
	fmla v3.4s, v1.4s, v2.4s
	str q3, [x6]
	ldr q2, [x5, #16]
	ldr q3, [x6, #16]
	fmla v3.4s, v1.4s, v2.4s
	str q3, [x6, #16]
	ldr q2, [x5, #32]
	ldr q3, [x6, #32]
	fmla v3.4s, v1.4s, v2.4s
	str q3, [x6, #32]
	ldr q2, [x5, #48]
	ldr q3, [x6, #48]
	fmla v3.4s, v1.4s, v2.4s
	str q3, [x6, #48]
	add x3, x3, #16
	cmp x3, x4
	b.ls .L0_64
.L0_148:
	sub x4, x2, x3
	cmp x4, #4
	b.lo .L0_200
	sub x4, x2, #4
.L0_164:
	lsl x5, x3, #2
	ldr q2, [x1, x5]
	add x5, x0, x3, lsl #2
	ldr q3, [x5]
	fmla v3.4s, v1.4s, v2.4s
	str q3, [x5]
	add x3, x3, #4
	cmp x3, x4
	b.ls .L0_164
.L0_200:
	cmp x3, x2
	b.eq .L0_252
	nop
	nop
	nop
	nop
.L0_224:
	ldr s1, [x1, x3, lsl #2]
	ldr s2, [x0, x3, lsl #2]
	fmadd s1, s0, s1, s2
	str s1, [x0, x3, lsl #2]
	add x3, x3, #1
	cmp x3, x2
	b.ne .L0_224
.L0_252:
	ret
	.cfi_endproc
	.size saxpy, . - saxpy

	.section .note.GNU-stack,"",@progbits
