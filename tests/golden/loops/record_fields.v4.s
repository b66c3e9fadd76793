	.intel_syntax noprefix

	.text
	.p2align 6
	.globl record_fields
	.type record_fields, STT_FUNC
record_fields:
	.cfi_startproc
	push rbx
	.cfi_def_cfa_offset 16
	.cfi_offset rbx, -16
	test rdx, rdx
	jle .L0_446
	xor eax, eax
	cmp rdx, 16
	jb .L0_185
	vmovups zmm0, zmmword ptr [rip + .L0_pool+0]
	vmovups zmm1, zmmword ptr [rip + .L0_pool+64]
	vmovups zmm2, zmmword ptr [rip + .L0_pool+128]
	vmovups zmm3, zmmword ptr [rip + .L0_pool+192]
	vmovups zmm4, zmmword ptr [rip + .L0_pool+256]
	vmovups zmm5, zmmword ptr [rip + .L0_pool+320]
	lea rcx, [rdx - 16]
	xor eax, eax
.L0_88:
	lea r8, [rax + rax*2]
	vmovups zmm6, zmmword ptr [rsi + r8*4]
	vmovups zmm7, zmmword ptr [rsi + r8*4 + 64]
	vmovups zmm8, zmmword ptr [rsi + r8*4 + 128]
	vmovaps zmm9, zmm6
	vpermt2ps zmm9, zmm0, zmm7
	vpermt2ps zmm9, zmm1, zmm8
	vmovaps zmm10, zmm6
	vpermt2ps zmm10, zmm2, zmm7
	vpermt2ps zmm10, zmm3, zmm8
	vpermt2ps zmm6, zmm4, zmm7
	vpermt2ps zmm6, zmm5, zmm8
	vfmadd213ps zmm9, zmm10, zmm6
	vmovups zmmword ptr [rdi + rax*4], zmm9
	add rax, 16
	cmp rax, rcx
	jbe .L0_88
.L0_185:
	cmp rax, rdx
	je .L0_446
	sub rdx, rax
	mov ecx, 16
	cmp rdx, 16
	mov r8, rcx
	cmovb r8, rdx
	lea r9, [rax + rax*2]
	mov r10d, 65535
	lea r8, [r8 + r8*2]
	cmp r8, rcx
	mov r11d, ecx
	cmovb r11d, r8d
	bzhi r11d, r10d, r11d
	kmovd k1, r11d
	vmovdqu32 zmm0{k1}{z}, zmmword ptr [rsi + r9*4]
	lea r11, [r8 - 16]
	xor ebx, ebx
	cmp r8, 16
	cmovb r11, rbx
	cmp r11, rcx
	cmovae r11d, ecx
	bzhi r11d, r10d, r11d
	kmovd k1, r11d
	vmovdqu32 zmm1{k1}{z}, zmmword ptr [rsi + r9*4 + 64]
	cmp r8, 32
	lea r8, [r8 - 32]
	cmovae rbx, r8
	cmp rbx, rcx
	cmovb ecx, ebx
	bzhi ecx, r10d, ecx
	kmovd k1, ecx
	vmovdqu32 zmm2{k1}{z}, zmmword ptr [rsi + r9*4 + 128]
	vmovups zmm3, zmmword ptr [rip + .L0_pool+0]
	vpermi2ps zmm3, zmm0, zmm1
	vmovups zmm4, zmmword ptr [rip + .L0_pool+64]
	vpermt2ps zmm3, zmm4, zmm2
	vmovups zmm4, zmmword ptr [rip + .L0_pool+128]
	vpermi2ps zmm4, zmm0, zmm1
	vmovups zmm5, zmmword ptr [rip + .L0_pool+192]
	vpermt2ps zmm4, zmm5, zmm2
	vmovups zmm5, zmmword ptr [rip + .L0_pool+256]
	vpermt2ps zmm0, zmm5, zmm1
	vmovups zmm1, zmmword ptr [rip + .L0_pool+320]
	vpermt2ps zmm0, zmm1, zmm2
	vfmadd213ps zmm3, zmm4, zmm0
	bzhi ecx, r10d, edx
	kmovd k1, ecx
	vmovdqu32 zmmword ptr [rdi + rax*4]{k1}, zmm3
.L0_446:
	vzeroupper
	pop rbx
	.cfi_remember_state
	.cfi_def_cfa_offset 8
	ret
	.cfi_endproc
	.size record_fields, . - record_fields
	.section .rodata
	.p2align 6
.L0_pool:
	.byte 0,0,0,0,3,0,0,0,6,0,0,0,9,0,0,0
	.byte 12,0,0,0,15,0,0,0,18,0,0,0,21,0,0,0
	.byte 24,0,0,0,27,0,0,0,30,0,0,0,0,0,0,0
	.byte 0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0
	.byte 0,0,0,0,1,0,0,0,2,0,0,0,3,0,0,0
	.byte 4,0,0,0,5,0,0,0,6,0,0,0,7,0,0,0
	.byte 8,0,0,0,9,0,0,0,10,0,0,0,17,0,0,0
	.byte 20,0,0,0,23,0,0,0,26,0,0,0,29,0,0,0
	.byte 1,0,0,0,4,0,0,0,7,0,0,0,10,0,0,0
	.byte 13,0,0,0,16,0,0,0,19,0,0,0,22,0,0,0
	.byte 25,0,0,0,28,0,0,0,31,0,0,0,0,0,0,0
	.byte 0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0
	.byte 0,0,0,0,1,0,0,0,2,0,0,0,3,0,0,0
	.byte 4,0,0,0,5,0,0,0,6,0,0,0,7,0,0,0
	.byte 8,0,0,0,9,0,0,0,10,0,0,0,18,0,0,0
	.byte 21,0,0,0,24,0,0,0,27,0,0,0,30,0,0,0
	.byte 2,0,0,0,5,0,0,0,8,0,0,0,11,0,0,0
	.byte 14,0,0,0,17,0,0,0,20,0,0,0,23,0,0,0
	.byte 26,0,0,0,29,0,0,0,0,0,0,0,0,0,0,0
	.byte 0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0
	.byte 0,0,0,0,1,0,0,0,2,0,0,0,3,0,0,0
	.byte 4,0,0,0,5,0,0,0,6,0,0,0,7,0,0,0
	.byte 8,0,0,0,9,0,0,0,16,0,0,0,19,0,0,0
	.byte 22,0,0,0,25,0,0,0,28,0,0,0,31,0,0,0

	.section .note.GNU-stack,"",@progbits
