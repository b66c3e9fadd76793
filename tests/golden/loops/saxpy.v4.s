	.intel_syntax noprefix

	.text
	.p2align 6
	.globl saxpy
	.type saxpy, STT_FUNC
saxpy:
	.cfi_startproc
	test rdx, rdx
	jle .L0_244
	vpbroadcastd zmm0, xmm0
	xor eax, eax
	cmp rdx, 64
	jb .L0_166
	mov rcx, rdx
	and rcx, -64
	xor eax, eax
	.p2align 6
.L0_64:
	vmovups zmm1, zmmword ptr [rsi + rax*4]
	vfmadd213ps zmm1, zmm0, zmmword ptr [rdi + rax*4]
	vmovups zmmword ptr [rdi + rax*4], zmm1
	vmovups zmm1, zmmword ptr [rsi + rax*4 + 64]
	vfmadd213ps zmm1, zmm0, zmmword ptr [rdi + rax*4 + 64]
	vmovups zmmword ptr [rdi + rax*4 + 64], zmm1
	vmovups zmm1, zmmword ptr [rsi + rax*4 + 128]
	vfmadd213ps zmm1, zmm0, zmmword ptr [rdi + rax*4 + 128]
	vmovups zmmword ptr [rdi + rax*4 + 128], zmm1
	vmovups zmm1, zmmword ptr [rsi + rax*4 + 192]
	vfmadd213ps zmm1, zmm0, zmmword ptr [rdi + rax*4 + 192]
	vmovups zmmword ptr [rdi + rax*4 + 192], zmm1
	add rax, 64
	cmp rax, rcx
	jb .L0_64
.L0_166:
	cmp rax, rdx
	je .L0_244
	mov ecx, 65535
	.p2align 6
.L0_192:
	mov r8, rdx
	sub r8, rax
	bzhi r8d, ecx, r8d
	kmovd k1, r8d
	vmovdqu32 zmm1{k1}{z}, zmmword ptr [rsi + rax*4]
	vmovdqu32 zmm2{k1}{z}, zmmword ptr [rdi + rax*4]
	vfmadd213ps zmm1, zmm0, zmm2
	vmovdqu32 zmmword ptr [rdi + rax*4]{k1}, zmm1
	add rax, 16
	cmp rax, rdx
	jb .L0_192
.L0_244:
	vzeroupper
	ret
	.cfi_endproc
	.size saxpy, . - saxpy

	.section .note.GNU-stack,"",@progbits
