	.intel_syntax noprefix

	.text
	.p2align 6
	.globl saxpy
	.type saxpy, STT_FUNC
saxpy:
	.cfi_startproc
	test rdx, rdx
	jle .L0_217
	cmp rdx, 8
	jae .L0_22
	xor eax, eax
	jmp .L0_192
.L0_22:
	vpbroadcastd ymm1, xmm0
	xor eax, eax
	cmp rdx, 32
	jb .L0_126
	mov rcx, rdx
	and rcx, -32
	xor eax, eax
.L0_44:
	vmovups ymm2, ymmword ptr [rsi + rax*4]
	vfmadd213ps ymm2, ymm1, ymmword ptr [rdi + rax*4]
	vmovups ymmword ptr [rdi + rax*4], ymm2
	vmovups ymm2, ymmword ptr [rsi + rax*4 + 32]
	vfmadd213ps ymm2, ymm1, ymmword ptr [rdi + rax*4 + 32]
	vmovups ymmword ptr [rdi + rax*4 + 32], ymm2
	vmovups ymm2, ymmword ptr [rsi + rax*4 + 64]
	vfmadd213ps ymm2, ymm1, ymmword ptr [rdi + rax*4 + 64]
	vmovups ymmword ptr [rdi + rax*4 + 64], ymm2
	vmovups ymm2, ymmword ptr [rsi + rax*4 + 96]
	vfmadd213ps ymm2, ymm1, ymmword ptr [rdi + rax*4 + 96]
	vmovups ymmword ptr [rdi + rax*4 + 96], ymm2
	add rax, 32
	cmp rax, rcx
	jb .L0_44
.L0_126:
	mov rcx, rdx
	sub rcx, rax
	cmp rcx, 8
	jb .L0_169
	lea rcx, [rdx - 8]
	.p2align 4
.L0_144:
	vmovups ymm2, ymmword ptr [rsi + rax*4]
	vfmadd213ps ymm2, ymm1, ymmword ptr [rdi + rax*4]
	vmovups ymmword ptr [rdi + rax*4], ymm2
	add rax, 8
	cmp rax, rcx
	jbe .L0_144
.L0_169:
	cmp rax, rdx
	je .L0_217
	.p2align 6
.L0_192:
	vmovss xmm1, dword ptr [rsi + rax*4]
	vfmadd213ss xmm1, xmm0, dword ptr [rdi + rax*4]
	vmovss dword ptr [rdi + rax*4], xmm1
	add rax, 1
	cmp rax, rdx
	jne .L0_192
.L0_217:
	vzeroupper
	ret
	.cfi_endproc
	.size saxpy, . - saxpy

	.section .note.GNU-stack,"",@progbits
