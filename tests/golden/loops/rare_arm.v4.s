	.intel_syntax noprefix

	.text
	.p2align 6
	.globl rare_arm
	.type rare_arm, STT_FUNC
rare_arm:
	.cfi_startproc
	test r8, r8
	jle .L0_366
	xor eax, eax
	cmp r8, 32
	jb .L0_229
	vpxor xmm0, xmm0, xmm0
	mov r9, r8
	and r9, -32
	xor eax, eax
	.p2align 6
.L0_64:
	vmovups zmm1, zmmword ptr [rdx + rax*4]
	vcmpgtps k1, zmm1, zmm0
	kortestw k1, k1
	je .L0_137
	vmovdqu32 zmm2{k1}{z}, zmmword ptr [rcx + rax*4]
	vmulps zmm1, zmm1, zmm2
	vmovdqu32 zmm3{k1}{z}, zmmword ptr [rdi + rax*4]
	vaddps zmm1, zmm3, zmm1
	vmovdqu32 zmmword ptr [rdi + rax*4]{k1}, zmm1
	vmovdqu32 zmm1{k1}{z}, zmmword ptr [rsi + rax*4]
	vsubps zmm1, zmm1, zmm2
	vmovdqu32 zmmword ptr [rsi + rax*4]{k1}, zmm1
.L0_137:
	vmovups zmm1, zmmword ptr [rdx + rax*4 + 64]
	vcmpgtps k1, zmm1, zmm0
	kortestw k1, k1
	je .L0_216
	vmovdqu32 zmm2{k1}{z}, zmmword ptr [rcx + rax*4 + 64]
	vmulps zmm1, zmm1, zmm2
	vmovdqu32 zmm3{k1}{z}, zmmword ptr [rdi + rax*4 + 64]
	vaddps zmm1, zmm3, zmm1
	vmovdqu32 zmmword ptr [rdi + rax*4 + 64]{k1}, zmm1
	vmovdqu32 zmm1{k1}{z}, zmmword ptr [rsi + rax*4 + 64]
	vsubps zmm1, zmm1, zmm2
	vmovdqu32 zmmword ptr [rsi + rax*4 + 64]{k1}, zmm1
.L0_216:
	add rax, 32
	cmp rax, r9
	jb .L0_64
.L0_229:
	cmp rax, r8
	je .L0_366
	mov r9d, 65535
	vpxor xmm0, xmm0, xmm0
	.p2align 6
.L0_256:
	mov r10, r8
	sub r10, rax
	bzhi r10d, r9d, r10d
	kmovd k1, r10d
	vmovdqu32 zmm1{k1}{z}, zmmword ptr [rdx + rax*4]
	vcmpgtps k1{k1}, zmm1, zmm0
	kortestw k1, k1
	je .L0_357
	vmovdqu32 zmm2{k1}{z}, zmmword ptr [rcx + rax*4]
	vmulps zmm1, zmm1, zmm2
	vmovdqu32 zmm3{k1}{z}, zmmword ptr [rdi + rax*4]
	vaddps zmm1, zmm3, zmm1
	kortestw k1, k1
	je .L0_331
	vmovdqu32 zmmword ptr [rdi + rax*4]{k1}, zmm1
.L0_331:
	vmovdqu32 zmm1{k1}{z}, zmmword ptr [rsi + rax*4]
	vsubps zmm1, zmm1, zmm2
	kortestw k1, k1
	je .L0_357
	vmovdqu32 zmmword ptr [rsi + rax*4]{k1}, zmm1
.L0_357:
	add rax, 16
	cmp rax, r8
	jb .L0_256
.L0_366:
	vzeroupper
	ret
	.cfi_endproc
	.size rare_arm, . - rare_arm

	.section .note.GNU-stack,"",@progbits
