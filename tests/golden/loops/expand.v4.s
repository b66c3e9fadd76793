	.intel_syntax noprefix

	.text
	.p2align 6
	.globl expand
	.type expand, STT_FUNC
expand:
	push rbx
	test rcx, rcx
	jle .L0_276
	xor eax, eax
	xor r8d, r8d
	cmp rcx, 32
	jb .L0_159
	vpxor xmm0, xmm0, xmm0
	lea r9, [rcx - 32]
	xor r8d, r8d
	xor eax, eax
	.p2align 6
.L0_64:
	vpcmpneqb k1, ymm0, ymmword ptr [rdx + r8]
	kmovd r10d, k1
	popcnt r10d, r10d
	vpexpandd zmm1{k1}{z}, zmmword ptr [rsi + rax*4]
	kmovw r11d, k1
	popcnt r11d, r11d
	kshiftrd k2, k1, 16
	lea rbx, [rsi + rax*4]
	vpexpandd zmm2{k2}{z}, zmmword ptr [rbx + r11*4]
	kshiftrd k2, k1, 16
	vmovdqu32 zmm1{k1}{z}, zmm1
	vmovdqu32 zmm2{k2}{z}, zmm2
	vmovdqu32 zmmword ptr [rdi + r8*4], zmm1
	vmovdqu32 zmmword ptr [rdi + r8*4 + 64], zmm2
	add r8, 32
	add rax, r10
	cmp r8, r9
	jbe .L0_64
.L0_159:
	cmp r8, rcx
	je .L0_276
	sub rcx, r8
	mov r9d, -1
	bzhi ecx, r9d, ecx
	kmovd k1, ecx
	vmovdqu8 ymm0{k1}{z}, ymmword ptr [rdx + r8]
	vpxor xmm1, xmm1, xmm1
	vpcmpneqb k2, ymm0, ymm1
	kandd k3, k1, k2
	vpexpandd zmm0{k3}{z}, zmmword ptr [rsi + rax*4]
	kmovw ecx, k3
	popcnt ecx, ecx
	kshiftrd k3, k3, 16
	lea rax, [rsi + rax*4]
	vpexpandd zmm1{k3}{z}, zmmword ptr [rax + rcx*4]
	kshiftrd k3, k2, 16
	vmovdqu32 zmm0{k2}{z}, zmm0
	vmovdqu32 zmm1{k3}{z}, zmm1
	kshiftrd k2, k1, 16
	vmovdqu32 zmmword ptr [rdi + r8*4]{k1}, zmm0
	vmovdqu32 zmmword ptr [rdi + r8*4 + 64]{k2}, zmm1
.L0_276:
	vzeroupper
	pop rbx
	ret
	.size expand, . - expand

	.section .note.GNU-stack,"",@progbits
