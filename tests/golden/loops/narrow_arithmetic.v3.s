	.intel_syntax noprefix

	.text
	.p2align 6
	.globl narrow_arithmetic
	.type narrow_arithmetic, STT_FUNC
narrow_arithmetic:
	.cfi_startproc
	test r8, r8
	jle .L0_404
	cmp r8, 32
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
	jmp .L0_404
.L0_98:
	vpbroadcastd ymm0, dword ptr [rip + .L0_pool+0]
	vpbroadcastd ymm1, dword ptr [rip + .L0_pool+4]
	lea rax, [r8 - 32]
	xor r9d, r9d
	.p2align 6
.L0_128:
	vpmovzxbw ymm2, xmmword ptr [rsi + r9]
	vpmovzxbw ymm3, xmmword ptr [rsi + r9 + 16]
	vpmovzxbw ymm4, xmmword ptr [rcx + r9]
	vpmovzxbw ymm5, xmmword ptr [rcx + r9 + 16]
	vpmullw ymm2, ymm4, ymm2
	vpmullw ymm3, ymm5, ymm3
	vpmovzxbw ymm6, xmmword ptr [rdx + r9]
	vpmovzxbw ymm7, xmmword ptr [rdx + r9 + 16]
	vpxor ymm4, ymm4, ymm0
	vpxor ymm5, ymm5, ymm0
	vpmullw ymm4, ymm4, ymm6
	vpmullw ymm5, ymm5, ymm7
	vpaddw ymm2, ymm4, ymm2
	vpaddw ymm3, ymm5, ymm3
	vpmulhuw ymm2, ymm2, ymm1
	vpmulhuw ymm3, ymm3, ymm1
	vpsrlw ymm2, ymm2, 7
	vpsrlw ymm3, ymm3, 7
	vpand ymm2, ymm2, ymm0
	vpand ymm3, ymm3, ymm0
	vpackuswb ymm2, ymm2, ymm3
	vpermq ymm2, ymm2, 216  # ymm2 = ymm2[0,2,1,3]
	vmovdqu ymmword ptr [rdi + r9], ymm2
	add r9, 32
	cmp r9, rax
	jbe .L0_128
	cmp r9, r8
	je .L0_404
	cmp r8, 32
	jb .L0_404
	vpmovzxbw ymm0, xmmword ptr [rsi + r8 - 32]
	vpmovzxbw ymm1, xmmword ptr [rsi + r8 - 16]
	vpmovzxbw ymm2, xmmword ptr [rcx + r8 - 32]
	vpmovzxbw ymm3, xmmword ptr [rcx + r8 - 16]
	vpmullw ymm0, ymm2, ymm0
	vpmullw ymm1, ymm3, ymm1
	vpmovzxbw ymm4, xmmword ptr [rdx + r8 - 32]
	vpmovzxbw ymm5, xmmword ptr [rdx + r8 - 16]
	vpbroadcastd ymm6, dword ptr [rip + .L0_pool+0]
	vpxor ymm2, ymm2, ymm6
	vpxor ymm3, ymm3, ymm6
	vpmullw ymm2, ymm2, ymm4
	vpmullw ymm3, ymm3, ymm5
	vpaddw ymm0, ymm2, ymm0
	vpaddw ymm1, ymm3, ymm1
	vpbroadcastd ymm2, dword ptr [rip + .L0_pool+4]
	vpmulhuw ymm0, ymm0, ymm2
	vpmulhuw ymm1, ymm1, ymm2
	vpsrlw ymm0, ymm0, 7
	vpsrlw ymm1, ymm1, 7
	vpand ymm0, ymm0, ymm6
	vpand ymm1, ymm1, ymm6
	vpackuswb ymm0, ymm0, ymm1
	vpermq ymm0, ymm0, 216  # ymm0 = ymm0[0,2,1,3]
	vmovdqu ymmword ptr [rdi + r8 - 32], ymm0
.L0_404:
	vzeroupper
	ret
	.cfi_endproc
	.size narrow_arithmetic, . - narrow_arithmetic
	.section .rodata
	.p2align 6
.L0_pool:
	.byte 255,0,255,0,129,128,129,128

	.section .note.GNU-stack,"",@progbits
