	.arch armv8.2-a+dotprod+i8mm

	.text
	.p2align 6
	.globl record_fields
	.type record_fields, STT_FUNC
record_fields:
	.cfi_startproc
	cmp x2, #0
	b.le .L0_276
	cmp x2, #4
	b.hs .L0_60
	movz w3, #0
.L0_20:
	add x4, x3, x3, lsl #1
	ldr s0, [x1, x4, lsl #2]
	add x4, x1, x4, lsl #2
	ldp s1, s2, [x4, #4]
	fmadd s0, s0, s1, s2
	str s0, [x0, x3, lsl #2]
	add x3, x3, #1
	cmp x3, x2
	b.ne .L0_20
	b .L0_276
.L0_60:
	movz w3, #0
	cmp x2, #16
	b.lo .L0_180
	sub x4, x2, #16
	movz w3, #0
	nop
	nop
	nop
	nop
.L0_96:
	add x5, x3, x3, lsl #1
	add x5, x1, x5, lsl #2
	ld3 {v20.4s, v21.4s, v22.4s}, [x5]
	fmla v22.4s, v20.4s, v21.4s
	add x6, x0, x3, lsl #2
	str q22, [x6]
	add x7, x5, #48
	ld3 {v24.4s, v25.4s, v26.4s}, [x7]
	fmla v26.4s, v24.4s, v25.4s
	str q26, [x6, #16]
	add x7, x5, #96
	ld3 {v28.4s, v29.4s, v30.4s}, [x7]
	fmla v30.4s, v28.4s, v29.4s
	str q30, [x6, #32]
	add x5, x5, #144
	ld3 {v16.4s, v17.4s, v18.4s}, [x5]
	fmla v18.4s, v16.4s, v17.4s
	str q18, [x6, #48]
	add x3, x3, #16
	cmp x3, x4
	b.ls .L0_96
.L0_180:
	sub x4, x2, x3
	cmp x4, #4
	b.lo .L0_232
	sub x4, x2, #4
.L0_196:
	add x5, x3, x3, lsl #1
	add x5, x1, x5, lsl #2
	ld3 {v20.4s, v21.4s, v22.4s}, [x5]
	fmla v22.4s, v20.4s, v21.4s
	lsl x5, x3, #2
	str q22, [x0, x5]
	add x3, x3, #4
	cmp x3, x4
	b.ls .L0_196
.L0_232:
	cmp x3, x2
	b.eq .L0_276
	cmp x2, #4
	b.lo .L0_276
	add x3, x2, x2, lsl #1
	add x1, x1, x3, lsl #2
	sub x1, x1, #48
	ld3 {v24.4s, v25.4s, v26.4s}, [x1]
	fmla v26.4s, v24.4s, v25.4s
	add x0, x0, x2, lsl #2
	str q26, [x0, #-16]
.L0_276:
	ret
	.cfi_endproc
	.size record_fields, . - record_fields

	.section .note.GNU-stack,"",@progbits
