	.intel_syntax noprefix

	.text
	.p2align 6
	.globl narrow_arithmetic
	.type narrow_arithmetic, STT_FUNC
narrow_arithmetic:
	test r8, r8
	jle .L0_309
	cmp r8, 16
	jae .L0_98
	xor eax, eax
	.p2align 5
.L0_32:
	movzx r9d, byte ptr [rsi + rax]
	movzx r10d, byte ptr [rcx + rax]
	imul r9d, r10d
	movzx r11d, byte ptr [rdx + rax]
	xor r10d, 255
	imul r10d, r11d
	add r10d, r9d
	movzx r9d, r10w
	imul r9, 16843010
	shr r9, 32
	mov byte ptr [rdi + rax], r9b
	add rax, 1
	cmp rax, r8
	jne .L0_32
	jmp .L0_309
.L0_98:
	vpcmpeqd xmm0, xmm0, xmm0
	vpbroadcastd ymm1, dword ptr [rip + .L0_pool+32]
	vmovups ymm2, ymmword ptr [rip + .L0_pool+0]
	lea rax, [r8 - 16]
	xor r9d, r9d
	.p2align 6
.L0_128:
	vpmovzxbw ymm3, xmmword ptr [rsi + r9]
	vmovdqu xmm4, xmmword ptr [rcx + r9]
	vpmovzxbw ymm5, xmm4  # ymm5 = xmm4[0],zero,xmm4[1],zero,xmm4[2],zero,xmm4[3],zero,xmm4[4],zero,xmm4[5],zero,xmm4[6],zero,xmm4[7],zero,xmm4[8],zero,xmm4[9],zero,xmm4[10],zero,xmm4[11],zero,xmm4[12],zero,xmm4[13],zero,xmm4[14],zero,xmm4[15],zero
	vpmullw ymm3, ymm5, ymm3
	vpmovzxbw ymm5, xmmword ptr [rdx + r9]
	vpxor xmm4, xmm4, xmm0
	vpmovzxbw ymm4, xmm4  # ymm4 = xmm4[0],zero,xmm4[1],zero,xmm4[2],zero,xmm4[3],zero,xmm4[4],zero,xmm4[5],zero,xmm4[6],zero,xmm4[7],zero,xmm4[8],zero,xmm4[9],zero,xmm4[10],zero,xmm4[11],zero,xmm4[12],zero,xmm4[13],zero,xmm4[14],zero,xmm4[15],zero
	vpmullw ymm4, ymm4, ymm5
	vpaddw ymm3, ymm4, ymm3
	vpmulhuw ymm3, ymm3, ymm1
	vpsrlw ymm3, ymm3, 7
	vpshufb ymm3, ymm3, ymm2
	vpermq ymm3, ymm3, 8  # ymm3 = ymm3[0,2,0,0]
	vmovdqu xmmword ptr [rdi + r9], xmm3
	add r9, 16
	cmp r9, rax
	jbe .L0_128
	cmp r9, r8
	je .L0_309
	cmp r8, 16
	jb .L0_309
	vpmovzxbw ymm0, xmmword ptr [rsi + r8 - 16]
	vmovdqu xmm1, xmmword ptr [rcx + r8 - 16]
	vpmovzxbw ymm2, xmm1  # ymm2 = xmm1[0],zero,xmm1[1],zero,xmm1[2],zero,xmm1[3],zero,xmm1[4],zero,xmm1[5],zero,xmm1[6],zero,xmm1[7],zero,xmm1[8],zero,xmm1[9],zero,xmm1[10],zero,xmm1[11],zero,xmm1[12],zero,xmm1[13],zero,xmm1[14],zero,xmm1[15],zero
	vpmullw ymm0, ymm2, ymm0
	vpmovzxbw ymm2, xmmword ptr [rdx + r8 - 16]
	vpcmpeqd xmm3, xmm3, xmm3
	vpxor xmm1, xmm1, xmm3
	vpmovzxbw ymm1, xmm1  # ymm1 = xmm1[0],zero,xmm1[1],zero,xmm1[2],zero,xmm1[3],zero,xmm1[4],zero,xmm1[5],zero,xmm1[6],zero,xmm1[7],zero,xmm1[8],zero,xmm1[9],zero,xmm1[10],zero,xmm1[11],zero,xmm1[12],zero,xmm1[13],zero,xmm1[14],zero,xmm1[15],zero
	vpmullw ymm1, ymm1, ymm2
	vpaddw ymm0, ymm1, ymm0
	vpbroadcastd ymm1, dword ptr [rip + .L0_pool+32]
	vpmulhuw ymm0, ymm0, ymm1
	vpsrlw ymm0, ymm0, 7
	vpshufb ymm0, ymm0, ymmword ptr [rip + .L0_pool+0]
	vpermq ymm0, ymm0, 8  # ymm0 = ymm0[0,2,0,0]
	vmovdqu xmmword ptr [rdi + r8 - 16], xmm0
.L0_309:
	vzeroupper
	ret
	.size narrow_arithmetic, . - narrow_arithmetic
	.section .rodata
	.p2align 6
.L0_pool:
	.byte 0,2,4,6,8,10,12,14,128,128,128,128,128,128,128,128
	.byte 0,2,4,6,8,10,12,14,128,128,128,128,128,128,128,128
	.byte 129,128,129,128

	.section .note.GNU-stack,"",@progbits
