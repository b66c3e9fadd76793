	.arch armv8.2-a+dotprod+i8mm

	.text
	.p2align 6
	.globl compress
	.type compress, STT_FUNC
compress:
	.cfi_startproc
	sub sp, sp, #144
	.cfi_def_cfa_offset 144
	movz w3, #0
	cmp x2, #0
	b.le .L0_684
	cmp x2, #4
	b.hs .L0_36
	movz w4, #0
	movz w3, #0
	b .L0_644
.L0_36:
	movz w3, #0
	movz w4, #0
	cmp x2, #16
	b.lo .L0_448
	movi v0.16b, #1
	adr x5, .L0_pool+0
	ldr q1, .L0_pool+256
	add x6, sp, #16
	sub x7, x2, #16
	movz w4, #0
	movz w8, #0
	b .L0_88
.L0_84:
	mov x8, x3
.L0_88:
	add x3, x1, x4, lsl #2
	ldp q2, q3, [x3]
	ldp q4, q5, [x3, #32]
	cmgt v6.4s, v2.4s, #0
	cmgt v7.4s, v3.4s, #0
	cmgt v16.4s, v4.4s, #0
	cmgt v17.4s, v5.4s, #0
	uzp1 v18.8h, v6.8h, v7.8h
	uzp1 v19.8h, v16.8h, v17.8h
	uzp1 v18.16b, v18.16b, v19.16b
	and v19.16b, v0.16b, v18.16b
	addv b19, v19.16b
	fmov w3, s19
	add x3, x8, x3
	shrn v19.8b, v18.8h, #4
	fmov x9, d19
	cbz x9, .L0_436
	and v6.16b, v1.16b, v6.16b
	addv s6, v6.4s
	fmov w9, s6
	ubfiz w10, w9, #4, #4
	ldr q6, [x5, x10]
	tbl v2.16b, {v2.16b}, v6.16b
	str q2, [sp, #80]
	lsr w9, w9, #8
	and v2.16b, v1.16b, v7.16b
	addv s2, v2.4s
	fmov w10, s2
	ubfiz w11, w10, #4, #4
	ldr q2, [x5, x11]
	tbl v2.16b, {v3.16b}, v2.16b
	add x9, x6, x9, lsl #2
	str q2, [x9, #64]
	lsr w10, w10, #8
	and v2.16b, v1.16b, v16.16b
	addv s2, v2.4s
	fmov w11, s2
	ubfiz w12, w11, #4, #4
	ldr q2, [x5, x12]
	tbl v2.16b, {v4.16b}, v2.16b
	add x9, x9, #64
	lsl x12, x10, #2
	str q2, [x9, x12]
	lsr w11, w11, #8
	and v2.16b, v1.16b, v17.16b
	addv s2, v2.4s
	fmov w12, s2
	ubfiz w12, w12, #4, #4
	ldr q2, [x5, x12]
	tbl v2.16b, {v5.16b}, v2.16b
	add x9, x9, x10, lsl #2
	lsl x10, x11, #2
	str q2, [x9, x10]
	and v2.16b, v0.16b, v18.16b
	addv b2, v2.16b
	fmov w9, s2
	add x8, x0, x8, lsl #2
	sub x9, x9, #1
	cmp x9, #0
	csel x10, x8, x6, ge
	ldr w11, [sp, #80]
	str w11, [x10]
	and w11, w9, #0x1
	add x12, x6, x11, lsl #2
	ldr w13, [x12, #64]
	str w13, [x10, x11, lsl #2]
	cmp x9, #2
	csel x10, x8, x6, ge
	ldr x12, [x12, #68]
	add x10, x10, x11, lsl #2
	str x12, [x10, #4]
	cmp x9, #4
	csel x10, x8, x6, ge
	and w11, w9, #0x3
	add x12, x6, x11, lsl #2
	ldr q2, [x12, #68]
	add x10, x10, x11, lsl #2
	str q2, [x10, #4]
	cmp x9, #8
	csel x8, x8, x6, ge
	and w9, w9, #0x7
	add x10, x6, x9, lsl #2
	ldr q2, [x10, #68]
	ldr q3, [x10, #84]
	add x8, x8, x9, lsl #2
	str q2, [x8, #4]
	str q3, [x8, #20]
.L0_436:
	add x4, x4, #16
	cmp x4, x7
	b.ls .L0_84
.L0_448:
	sub x5, x2, x4
	cmp x5, #4
	b.lo .L0_636
	movi v0.4s, #1
	adr x5, .L0_pool+0
	ldr q1, .L0_pool+256
	add x6, sp, #16
	sub x7, x2, #4
	b .L0_488
.L0_484:
	mov x3, x8
.L0_488:
	lsl x8, x4, #2
	ldr q2, [x1, x8]
	cmgt v3.4s, v2.4s, #0
	and v4.16b, v0.16b, v3.16b
	addv s4, v4.4s
	fmov w8, s4
	add x8, x3, x8
	shrn v4.8b, v3.8h, #4
	fmov x9, d4
	cbz x9, .L0_620
	and v3.16b, v1.16b, v3.16b
	addv s3, v3.4s
	fmov w9, s3
	ubfiz w10, w9, #4, #4
	ldr q3, [x5, x10]
	tbl v2.16b, {v2.16b}, v3.16b
	str q2, [sp, #32]
	lsr w9, w9, #8
	add x3, x0, x3, lsl #2
	sub x9, x9, #1
	cmp x9, #0
	csel x10, x3, x6, ge
	ldr w11, [sp, #32]
	str w11, [x10]
	and w11, w9, #0x1
	add x12, x6, x11, lsl #2
	ldr w13, [x12, #16]
	str w13, [x10, x11, lsl #2]
	cmp x9, #2
	csel x3, x3, x6, ge
	ldr x9, [x12, #20]
	add x3, x3, x11, lsl #2
	str x9, [x3, #4]
.L0_620:
	add x4, x4, #4
	cmp x4, x7
	b.ls .L0_484
	mov x3, x8
.L0_636:
	cmp x4, x2
	b.eq .L0_684
.L0_644:
	add x5, sp, #0
.L0_648:
	ldr w6, [x1, x4, lsl #2]
	add x7, x0, x3, lsl #2
	cmp w6, #0
	csel x7, x7, x5, gt
	str w6, [x7]
	csinc x3, x3, x3, le
	add x4, x4, #1
	cmp x4, x2
	b.ne .L0_648
.L0_684:
	mov x0, x3
	add sp, sp, #144
	.cfi_remember_state
	.cfi_def_cfa 31, 0
	ret
	.cfi_endproc
	.size compress, . - compress
	.byte 0,0,0,0,0,0,0,0
.L0_pool:
	.byte 0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0
	.byte 0,1,2,3,0,0,0,0,0,0,0,0,0,0,0,0
	.byte 4,5,6,7,0,0,0,0,0,0,0,0,0,0,0,0
	.byte 0,1,2,3,4,5,6,7,0,0,0,0,0,0,0,0
	.byte 8,9,10,11,0,0,0,0,0,0,0,0,0,0,0,0
	.byte 0,1,2,3,8,9,10,11,0,0,0,0,0,0,0,0
	.byte 4,5,6,7,8,9,10,11,0,0,0,0,0,0,0,0
	.byte 0,1,2,3,4,5,6,7,8,9,10,11,0,0,0,0
	.byte 12,13,14,15,0,0,0,0,0,0,0,0,0,0,0,0
	.byte 0,1,2,3,12,13,14,15,0,0,0,0,0,0,0,0
	.byte 4,5,6,7,12,13,14,15,0,0,0,0,0,0,0,0
	.byte 0,1,2,3,4,5,6,7,12,13,14,15,0,0,0,0
	.byte 8,9,10,11,12,13,14,15,0,0,0,0,0,0,0,0
	.byte 0,1,2,3,8,9,10,11,12,13,14,15,0,0,0,0
	.byte 4,5,6,7,8,9,10,11,12,13,14,15,0,0,0,0
	.byte 0,1,2,3,4,5,6,7,8,9,10,11,12,13,14,15
	.byte 1,1,0,0,2,1,0,0,4,1,0,0,8,1,0,0

	.section .note.GNU-stack,"",@progbits
