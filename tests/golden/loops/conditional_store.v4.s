	.intel_syntax noprefix

	.text
	.p2align 6
	.globl conditional_store
	.type conditional_store, STT_FUNC
conditional_store:
	.cfi_startproc
	test rdx, rdx
	jle .L0_238
	xor eax, eax
	cmp rdx, 64
	jb .L0_163
	vpxor xmm0, xmm0, xmm0
	mov rcx, rdx
	and rcx, -64
	xor eax, eax
	.p2align 6
.L0_64:
	vmovdqu32 zmm1, zmmword ptr [rsi + rax*4]
	vpcmpnled k1, zmm1, zmm0
	vmovdqu32 zmmword ptr [rdi + rax*4]{k1}, zmm1
	vmovdqu32 zmm1, zmmword ptr [rsi + rax*4 + 64]
	vpcmpnled k1, zmm1, zmm0
	vmovdqu32 zmmword ptr [rdi + rax*4 + 64]{k1}, zmm1
	vmovdqu32 zmm1, zmmword ptr [rsi + rax*4 + 128]
	vpcmpnled k1, zmm1, zmm0
	vmovdqu32 zmmword ptr [rdi + rax*4 + 128]{k1}, zmm1
	vmovdqu32 zmm1, zmmword ptr [rsi + rax*4 + 192]
	vpcmpnled k1, zmm1, zmm0
	vmovdqu32 zmmword ptr [rdi + rax*4 + 192]{k1}, zmm1
	add rax, 64
	cmp rax, rcx
	jb .L0_64
.L0_163:
	cmp rax, rdx
	je .L0_238
	mov ecx, 65535
	vpxor xmm0, xmm0, xmm0
	.p2align 6
.L0_192:
	mov r8, rdx
	sub r8, rax
	bzhi r8d, ecx, r8d
	kmovd k1, r8d
	vmovdqu32 zmm1{k1}{z}, zmmword ptr [rsi + rax*4]
	vpcmpnled k1{k1}, zmm1, zmm0
	vmovdqu32 zmmword ptr [rdi + rax*4]{k1}, zmm1
	add rax, 16
	cmp rax, rdx
	jb .L0_192
.L0_238:
	vzeroupper
	ret
	.cfi_endproc
	.size conditional_store, . - conditional_store

	.section .note.GNU-stack,"",@progbits
