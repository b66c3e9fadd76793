	.intel_syntax noprefix

	.text
	.p2align 6
	.globl expand
	.type expand, STT_FUNC
expand:
	.cfi_startproc
	push rbx
	.cfi_def_cfa_offset 16
	.cfi_offset rbx, -16
	test rcx, rcx
	jle .L0_534
	xor eax, eax
	xor r8d, r8d
	cmp rcx, 64
	jb .L0_281
	vpxor xmm0, xmm0, xmm0
	lea r9, [rcx - 64]
	xor r8d, r8d
	xor r10d, r10d
	jmp .L0_67
	.p2align 6
.L0_64:
	mov r10, rax
.L0_67:
	vpcmpneqb k1, zmm0, zmmword ptr [rdx + r8]
	kmovq r11, k1
	xor eax, eax
	popcnt rax, r11
	lea rbx, [rsi + r10*4]
	add rax, r10
	vpxor xmm1, xmm1, xmm1
	vpxor xmm2, xmm2, xmm2
	vpxor xmm3, xmm3, xmm3
	vpxor xmm4, xmm4, xmm4
	test r11, r11
	je .L0_195
	vpexpandd zmm1{k1}{z}, zmmword ptr [rsi + r10*4]
	kmovw r10d, k1
	popcnt r10d, r10d
	kshiftrq k2, k1, 16
	vpexpandd zmm2{k2}{z}, zmmword ptr [rbx + r10*4]
	kmovw r11d, k2
	popcnt r11d, r11d
	kshiftrq k2, k1, 32
	lea r10, [rbx + r10*4]
	vpexpandd zmm3{k2}{z}, zmmword ptr [r10 + r11*4]
	kmovw ebx, k2
	popcnt ebx, ebx
	kshiftrq k2, k1, 48
	lea r10, [r10 + r11*4]
	vpexpandd zmm4{k2}{z}, zmmword ptr [r10 + rbx*4]
.L0_195:
	kshiftrq k2, k1, 16
	kshiftrq k3, k1, 32
	kshiftrq k4, k1, 48
	vmovdqu32 zmm1{k1}{z}, zmm1
	vmovdqu32 zmm2{k2}{z}, zmm2
	vmovdqu32 zmm3{k3}{z}, zmm3
	vmovdqu32 zmm4{k4}{z}, zmm4
	vmovdqu32 zmmword ptr [rdi + r8*4], zmm1
	vmovdqu32 zmmword ptr [rdi + r8*4 + 64], zmm2
	vmovdqu32 zmmword ptr [rdi + r8*4 + 128], zmm3
	vmovdqu32 zmmword ptr [rdi + r8*4 + 192], zmm4
	add r8, 64
	cmp r8, r9
	jbe .L0_64
.L0_281:
	cmp r8, rcx
	je .L0_534
	sub rcx, r8
	mov r9, -1
	bzhi rcx, r9, rcx
	kmovq k1, rcx
	vmovdqu8 zmm0{k1}{z}, zmmword ptr [rdx + r8]
	vpxor xmm1, xmm1, xmm1
	vpcmpneqb k2, zmm0, zmm1
	kandq k1, k1, k2
	lea rdx, [rsi + rax*4]
	vpxor xmm0, xmm0, xmm0
	vpxor xmm1, xmm1, xmm1
	vpxor xmm2, xmm2, xmm2
	vpxor xmm3, xmm3, xmm3
	kortestq k1, k1
	je .L0_438
	vpexpandd zmm0{k1}{z}, zmmword ptr [rsi + rax*4]
	kmovw eax, k1
	popcnt eax, eax
	kshiftrq k3, k1, 16
	vpexpandd zmm1{k3}{z}, zmmword ptr [rdx + rax*4]
	kmovw esi, k3
	popcnt esi, esi
	kshiftrq k3, k1, 32
	lea rax, [rdx + rax*4]
	vpexpandd zmm2{k3}{z}, zmmword ptr [rax + rsi*4]
	kmovw edx, k3
	popcnt edx, edx
	kshiftrq k1, k1, 48
	lea rax, [rax + rsi*4]
	vpexpandd zmm3{k1}{z}, zmmword ptr [rax + rdx*4]
.L0_438:
	kshiftrq k1, k2, 16
	kshiftrq k3, k2, 32
	kshiftrq k4, k2, 48
	vmovdqu32 zmm0{k2}{z}, zmm0
	vmovdqu32 zmm1{k1}{z}, zmm1
	vmovdqu32 zmm2{k3}{z}, zmm2
	vmovdqu32 zmm3{k4}{z}, zmm3
	kmovq k1, rcx
	kshiftrq k2, k1, 16
	kshiftrq k3, k1, 32
	kshiftrq k4, k1, 48
	vmovdqu32 zmmword ptr [rdi + r8*4]{k1}, zmm0
	vmovdqu32 zmmword ptr [rdi + r8*4 + 64]{k2}, zmm1
	vmovdqu32 zmmword ptr [rdi + r8*4 + 128]{k3}, zmm2
	vmovdqu32 zmmword ptr [rdi + r8*4 + 192]{k4}, zmm3
.L0_534:
	vzeroupper
	pop rbx
	.cfi_remember_state
	.cfi_def_cfa_offset 8
	ret
	.cfi_endproc
	.size expand, . - expand

	.section .note.GNU-stack,"",@progbits
