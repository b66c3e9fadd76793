	.intel_syntax noprefix

	.text
	.p2align 6
	.globl saxpy
	.type saxpy, STT_FUNC
saxpy:
	.cfi_startproc
	test rdx, rdx
	jle .L0_348
	cmp rdx, 4
	jae .L0_22
	xor eax, eax
	jmp .L0_320
.L0_22:
	pshufd xmm1, xmm0, 0  # xmm1 = xmm0[0,0,0,0]
	xor eax, eax
	cmp rdx, 32
	jb .L0_242
	mov rcx, rdx
	and rcx, -32
	xor eax, eax
	.p2align 6
.L0_64:
	movups xmm2, xmmword ptr [rsi + rax*4]
	movups xmm3, xmmword ptr [rdi + rax*4]
	mulps xmm2, xmm1
	addps xmm2, xmm3
	movups xmmword ptr [rdi + rax*4], xmm2
	movups xmm2, xmmword ptr [rsi + rax*4 + 16]
	movups xmm3, xmmword ptr [rdi + rax*4 + 16]
	mulps xmm2, xmm1
	addps xmm2, xmm3
	movups xmmword ptr [rdi + rax*4 + 16], xmm2
	movups xmm2, xmmword ptr [rsi + rax*4 + 32]
	movups xmm3, xmmword ptr [rdi + rax*4 + 32]
	mulps xmm2, xmm1
	addps xmm2, xmm3
	movups xmmword ptr [rdi + rax*4 + 32], xmm2
	movups xmm2, xmmword ptr [rsi + rax*4 + 48]
	movups xmm3, xmmword ptr [rdi + rax*4 + 48]
	mulps xmm2, xmm1
	addps xmm2, xmm3
	movups xmmword ptr [rdi + rax*4 + 48], xmm2
	movups xmm2, xmmword ptr [rsi + rax*4 + 64]
	movups xmm3, xmmword ptr [rdi + rax*4 + 64]
	mulps xmm2, xmm1
	addps xmm2, xmm3
	movups xmmword ptr [rdi + rax*4 + 64], xmm2
	movups xmm2, xmmword ptr [rsi + rax*4 + 80]
	movups xmm3, xmmword ptr [rdi + rax*4 + 80]
	mulps xmm2, xmm1
	addps xmm2, xmm3
	movups xmmword ptr [rdi + rax*4 + 80], xmm2
	movups xmm2, xmmword ptr [rsi + rax*4 + 96]
	movups xmm3, xmmword ptr [rdi + rax*4 + 96]
	mulps xmm2, xmm1
	addps xmm2, xmm3
	movups xmmword ptr [rdi + rax*4 + 96], xmm2
	movups xmm2, xmmword ptr [rsi + rax*4 + 112]
	movups xmm3, xmmword ptr [rdi + rax*4 + 112]
	mulps xmm2, xmm1
	addps xmm2, xmm3
	movups xmmword ptr [rdi + rax*4 + 112], xmm2
	add rax, 32
	cmp rax, rcx
	jb .L0_64
.L0_242:
	mov rcx, rdx
	sub rcx, rax
	cmp rcx, 4
	jb .L0_299
	lea rcx, [rdx - 4]
	.p2align 4
.L0_272:
	movups xmm2, xmmword ptr [rsi + rax*4]
	movups xmm3, xmmword ptr [rdi + rax*4]
	mulps xmm2, xmm1
	addps xmm2, xmm3
	movups xmmword ptr [rdi + rax*4], xmm2
	add rax, 4
	cmp rax, rcx
	jbe .L0_272
.L0_299:
	cmp rax, rdx
	je .L0_348
	.p2align 6
.L0_320:
	movss xmm1, dword ptr [rsi + rax*4]
	mulss xmm1, xmm0
	addss xmm1, dword ptr [rdi + rax*4]
	movss dword ptr [rdi + rax*4], xmm1
	add rax, 1
	cmp rax, rdx
	jne .L0_320
.L0_348:
	ret
	.cfi_endproc
	.size saxpy, . - saxpy

	.section .note.GNU-stack,"",@progbits
