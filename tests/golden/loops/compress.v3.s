	.intel_syntax noprefix

	.text
	.p2align 6
	.globl compress
	.type compress, STT_FUNC
compress:
	push rbx
	push rbp
	push r12
	push r13
	push r14
	push r15
	xor eax, eax
	test rdx, rdx
	jle .L0_986
	cmp rdx, 8
	jae .L0_36
	xor ecx, ecx
	xor eax, eax
	jmp .L0_960
.L0_36:
	xor eax, eax
	xor ecx, ecx
	cmp rdx, 32
	jb .L0_704
	vpxor xmm0, xmm0, xmm0
	mov r8, 72340172838076673
	mov r9, -8681104427521506944
	lea r10, [rsp - 72]
	lea r11, [rdx - 32]
	xor ecx, ecx
	xor ebx, ebx
	jmp .L0_99
	.p2align 5
.L0_96:
	mov rbx, rax
.L0_99:
	vmovdqu ymm1, ymmword ptr [rsi + rcx*4]
	vpcmpgtd ymm2, ymm1, ymm0
	vmovmskps ebp, ymm2
	popcnt eax, ebp
	pdep rbp, rbp, r8
	imul rbp, 255
	pext rbp, r9, rbp
	vmovq xmm2, rbp
	vpmovsxbd ymm2, xmm2
	vpermd ymm1, ymm2, ymm1
	vmovups ymmword ptr [rsp - 40], ymm1
	lea rbp, [rdi + rbx*4]
	lea r12, [rax - 1]
	test r12, r12
	mov r13, r10
	cmovge r13, rbp
	mov r14d, dword ptr [rsp - 40]
	mov dword ptr [r13], r14d
	mov r14d, r12d
	and r14d, 1
	mov r15d, dword ptr [rsp + r14*4 - 40]
	mov dword ptr [r13 + r14*4], r15d
	cmp r12, 2
	mov r13, r10
	cmovge r13, rbp
	mov r15, qword ptr [rsp + r14*4 - 36]
	mov qword ptr [r13 + r14*4 + 4], r15
	cmp r12, 4
	cmovl rbp, r10
	and r12d, 3
	vmovdqu xmm1, xmmword ptr [rsp + r12*4 - 36]
	vmovdqu xmmword ptr [rbp + r12*4 + 4], xmm1
	vmovdqu ymm1, ymmword ptr [rsi + rcx*4 + 32]
	vpcmpgtd ymm2, ymm1, ymm0
	vmovmskps ebp, ymm2
	popcnt r12d, ebp
	add rax, rbx
	pdep rbx, rbp, r8
	imul rbx, 255
	pext rbx, r9, rbx
	vmovq xmm2, rbx
	vpmovsxbd ymm2, xmm2
	vpermd ymm1, ymm2, ymm1
	vmovups ymmword ptr [rsp - 40], ymm1
	lea rbx, [rdi + rax*4]
	add rax, r12
	add r12, -1
	test r12, r12
	mov rbp, r10
	cmovge rbp, rbx
	mov r13d, dword ptr [rsp - 40]
	mov dword ptr [rbp], r13d
	mov r13d, r12d
	and r13d, 1
	mov r14d, dword ptr [rsp + r13*4 - 40]
	mov dword ptr [rbp + r13*4], r14d
	cmp r12, 2
	mov rbp, r10
	cmovge rbp, rbx
	mov r14, qword ptr [rsp + r13*4 - 36]
	mov qword ptr [rbp + r13*4 + 4], r14
	cmp r12, 4
	cmovl rbx, r10
	and r12d, 3
	vmovdqu xmm1, xmmword ptr [rsp + r12*4 - 36]
	vmovdqu xmmword ptr [rbx + r12*4 + 4], xmm1
	vmovdqu ymm1, ymmword ptr [rsi + rcx*4 + 64]
	vpcmpgtd ymm2, ymm1, ymm0
	vmovmskps ebx, ymm2
	popcnt ebp, ebx
	pdep rbx, rbx, r8
	imul rbx, 255
	pext rbx, r9, rbx
	vmovq xmm2, rbx
	vpmovsxbd ymm2, xmm2
	vpermd ymm1, ymm2, ymm1
	vmovups ymmword ptr [rsp - 40], ymm1
	lea rbx, [rdi + rax*4]
	add rax, rbp
	add rbp, -1
	test rbp, rbp
	mov r12, r10
	cmovge r12, rbx
	mov r13d, dword ptr [rsp - 40]
	mov dword ptr [r12], r13d
	mov r13d, ebp
	and r13d, 1
	mov r14d, dword ptr [rsp + r13*4 - 40]
	mov dword ptr [r12 + r13*4], r14d
	cmp rbp, 2
	mov r12, r10
	cmovge r12, rbx
	mov r14, qword ptr [rsp + r13*4 - 36]
	mov qword ptr [r12 + r13*4 + 4], r14
	cmp rbp, 4
	cmovl rbx, r10
	and ebp, 3
	vmovdqu xmm1, xmmword ptr [rsp + rbp*4 - 36]
	vmovdqu xmmword ptr [rbx + rbp*4 + 4], xmm1
	vmovdqu ymm1, ymmword ptr [rsi + rcx*4 + 96]
	vpcmpgtd ymm2, ymm1, ymm0
	vmovmskps ebx, ymm2
	popcnt ebp, ebx
	pdep rbx, rbx, r8
	imul rbx, 255
	pext rbx, r9, rbx
	vmovq xmm2, rbx
	vpmovsxbd ymm2, xmm2
	vpermd ymm1, ymm2, ymm1
	vmovups ymmword ptr [rsp - 40], ymm1
	lea rbx, [rdi + rax*4]
	add rax, rbp
	add rbp, -1
	test rbp, rbp
	mov r12, r10
	cmovge r12, rbx
	mov r13d, dword ptr [rsp - 40]
	mov dword ptr [r12], r13d
	mov r13d, ebp
	and r13d, 1
	mov r14d, dword ptr [rsp + r13*4 - 40]
	mov dword ptr [r12 + r13*4], r14d
	cmp rbp, 2
	mov r12, r10
	cmovge r12, rbx
	mov r14, qword ptr [rsp + r13*4 - 36]
	mov qword ptr [r12 + r13*4 + 4], r14
	cmp rbp, 4
	cmovl rbx, r10
	and ebp, 3
	vmovdqu xmm1, xmmword ptr [rsp + rbp*4 - 36]
	vmovdqu xmmword ptr [rbx + rbp*4 + 4], xmm1
	add rcx, 32
	cmp rcx, r11
	jbe .L0_96
.L0_704:
	mov r8, rdx
	sub r8, rcx
	cmp r8, 8
	jb .L0_930
	vpxor xmm0, xmm0, xmm0
	mov r8, 72340172838076673
	mov r9, -8681104427521506944
	lea r10, [rsp - 72]
	lea r11, [rdx - 8]
	.p2align 6
.L0_768:
	vmovdqu ymm1, ymmword ptr [rsi + rcx*4]
	vpcmpgtd ymm2, ymm1, ymm0
	vmovmskps ebx, ymm2
	popcnt ebp, ebx
	pdep rbx, rbx, r8
	imul rbx, 255
	pext rbx, r9, rbx
	vmovq xmm2, rbx
	vpmovsxbd ymm2, xmm2
	vpermd ymm1, ymm2, ymm1
	vmovups ymmword ptr [rsp - 40], ymm1
	lea rbx, [rdi + rax*4]
	lea r12, [rbp - 1]
	test r12, r12
	mov r13, r10
	cmovge r13, rbx
	mov r14d, dword ptr [rsp - 40]
	mov dword ptr [r13], r14d
	mov r14d, r12d
	and r14d, 1
	mov r15d, dword ptr [rsp + r14*4 - 40]
	mov dword ptr [r13 + r14*4], r15d
	cmp r12, 2
	mov r13, r10
	cmovge r13, rbx
	mov r15, qword ptr [rsp + r14*4 - 36]
	mov qword ptr [r13 + r14*4 + 4], r15
	cmp r12, 4
	cmovl rbx, r10
	and r12d, 3
	vmovdqu xmm1, xmmword ptr [rsp + r12*4 - 36]
	vmovdqu xmmword ptr [rbx + r12*4 + 4], xmm1
	add rcx, 8
	add rax, rbp
	cmp rcx, r11
	jbe .L0_768
.L0_930:
	cmp rcx, rdx
	je .L0_986
	.p2align 6
.L0_960:
	mov r8d, dword ptr [rsi + rcx*4]
	test r8d, r8d
	jle .L0_977
	mov dword ptr [rdi + rax*4], r8d
	add rax, 1
.L0_977:
	add rcx, 1
	cmp rcx, rdx
	jne .L0_960
.L0_986:
	vzeroupper
	pop r15
	pop r14
	pop r13
	pop r12
	pop rbp
	pop rbx
	ret
	.size compress, . - compress

	.section .note.GNU-stack,"",@progbits
