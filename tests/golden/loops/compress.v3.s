	.intel_syntax noprefix

	.text
	.p2align 6
	.globl compress
	.type compress, STT_FUNC
compress:
	.cfi_startproc
	push rbx
	.cfi_def_cfa_offset 16
	.cfi_offset rbx, -16
	push rbp
	.cfi_def_cfa_offset 24
	.cfi_offset rbp, -24
	push r12
	.cfi_def_cfa_offset 32
	.cfi_offset r12, -32
	push r13
	.cfi_def_cfa_offset 40
	.cfi_offset r13, -40
	push r14
	.cfi_def_cfa_offset 48
	.cfi_offset r14, -48
	push r15
	.cfi_def_cfa_offset 56
	.cfi_offset r15, -56
	xor eax, eax
	test rdx, rdx
	jle .L0_1446
	cmp rdx, 4
	jae .L0_36
	xor ecx, ecx
	xor eax, eax
	jmp .L0_1373
.L0_36:
	xor eax, eax
	xor ecx, ecx
	cmp rdx, 32
	jb .L0_773
	vpxor xmm0, xmm0, xmm0
	vmovups ymm1, ymmword ptr [rip + .L0_pool+0]
	mov r8, 72340172838076673
	mov r9, -8681104427521506944
	lea r10, [rsp - 72]
	lea r11, [rdx - 32]
	xor ecx, ecx
	xor eax, eax
	.p2align 5
.L0_96:
	vmovdqu ymm2, ymmword ptr [rsi + rcx*4]
	vmovdqu ymm3, ymmword ptr [rsi + rcx*4 + 32]
	vpcmpgtd ymm4, ymm2, ymm0
	vpcmpgtd ymm5, ymm3, ymm0
	vpackssdw ymm6, ymm4, ymm5
	vpacksswb ymm6, ymm6, ymm6
	vpermd ymm6, ymm1, ymm6
	vpmovmskb ebx, xmm6
	xor ebp, ebp
	popcnt ebp, ebx
	add rbp, rax
	test bx, bx
	je .L0_426
	vmovmskps ebx, ymm4
	pdep r12, rbx, r8
	imul r12, 255
	pext r12, r9, r12
	vmovq xmm4, r12
	vpmovsxbd ymm4, xmm4
	vpermd ymm2, ymm4, ymm2
	vmovups ymmword ptr [rsp - 40], ymm2
	popcnt ebx, ebx
	lea rax, [rdi + rax*4]
	lea r12, [rbx - 1]
	test r12, r12
	mov r13, r10
	cmovge r13, rax
	mov r14d, dword ptr [rsp - 40]
	mov dword ptr [r13], r14d
	mov r14d, r12d
	and r14d, 1
	mov r15d, dword ptr [rsp + r14*4 - 40]
	mov dword ptr [r13 + r14*4], r15d
	cmp r12, 2
	mov r13, r10
	cmovge r13, rax
	mov r15, qword ptr [rsp + r14*4 - 36]
	mov qword ptr [r13 + r14*4 + 4], r15
	cmp r12, 4
	mov r13, r10
	cmovge r13, rax
	and r12d, 3
	vmovdqu xmm2, xmmword ptr [rsp + r12*4 - 36]
	vmovdqu xmmword ptr [r13 + r12*4 + 4], xmm2
	vmovmskps r12d, ymm5
	pdep r13, r12, r8
	imul r13, 255
	pext r13, r9, r13
	vmovq xmm2, r13
	vpmovsxbd ymm2, xmm2
	vpermd ymm2, ymm2, ymm3
	vmovups ymmword ptr [rsp - 40], ymm2
	popcnt r12d, r12d
	lea rax, [rax + rbx*4]
	add r12, -1
	test r12, r12
	mov rbx, r10
	cmovge rbx, rax
	mov r13d, dword ptr [rsp - 40]
	mov dword ptr [rbx], r13d
	mov r13d, r12d
	and r13d, 1
	mov r14d, dword ptr [rsp + r13*4 - 40]
	mov dword ptr [rbx + r13*4], r14d
	cmp r12, 2
	mov rbx, r10
	cmovge rbx, rax
	mov r14, qword ptr [rsp + r13*4 - 36]
	mov qword ptr [rbx + r13*4 + 4], r14
	cmp r12, 4
	cmovl rax, r10
	and r12d, 3
	vmovdqu xmm2, xmmword ptr [rsp + r12*4 - 36]
	vmovdqu xmmword ptr [rax + r12*4 + 4], xmm2
.L0_426:
	vmovdqu ymm2, ymmword ptr [rsi + rcx*4 + 64]
	vmovdqu ymm3, ymmword ptr [rsi + rcx*4 + 96]
	vpcmpgtd ymm4, ymm2, ymm0
	vpcmpgtd ymm5, ymm3, ymm0
	vpackssdw ymm6, ymm4, ymm5
	vpacksswb ymm6, ymm6, ymm6
	vpermd ymm6, ymm1, ymm6
	vpmovmskb ebx, xmm6
	xor eax, eax
	popcnt eax, ebx
	add rax, rbp
	test bx, bx
	je .L0_760
	vmovmskps ebx, ymm4
	pdep r12, rbx, r8
	imul r12, 255
	pext r12, r9, r12
	vmovq xmm4, r12
	vpmovsxbd ymm4, xmm4
	vpermd ymm2, ymm4, ymm2
	vmovups ymmword ptr [rsp - 40], ymm2
	popcnt ebx, ebx
	lea rbp, [rdi + rbp*4]
	lea r12, [rbx - 1]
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
	mov r13, r10
	cmovge r13, rbp
	and r12d, 3
	vmovdqu xmm2, xmmword ptr [rsp + r12*4 - 36]
	vmovdqu xmmword ptr [r13 + r12*4 + 4], xmm2
	vmovmskps r12d, ymm5
	pdep r13, r12, r8
	imul r13, 255
	pext r13, r9, r13
	vmovq xmm2, r13
	vpmovsxbd ymm2, xmm2
	vpermd ymm2, ymm2, ymm3
	vmovups ymmword ptr [rsp - 40], ymm2
	popcnt r12d, r12d
	lea rbx, [rbp + rbx*4]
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
	vmovdqu xmm2, xmmword ptr [rsp + r12*4 - 36]
	vmovdqu xmmword ptr [rbx + r12*4 + 4], xmm2
.L0_760:
	add rcx, 32
	cmp rcx, r11
	jbe .L0_96
.L0_773:
	mov r8, rdx
	sub r8, rcx
	cmp r8, 16
	jb .L0_1164
	vmovdqu ymm0, ymmword ptr [rsi + rcx*4]
	vmovdqu ymm1, ymmword ptr [rsi + rcx*4 + 32]
	vpxor xmm2, xmm2, xmm2
	vpcmpgtd ymm3, ymm0, ymm2
	vpcmpgtd ymm2, ymm1, ymm2
	vpackssdw ymm4, ymm3, ymm2
	vpacksswb ymm4, ymm4, ymm4
	vmovups ymm5, ymmword ptr [rip + .L0_pool+0]
	vpermd ymm4, ymm5, ymm4
	vpmovmskb r8d, xmm4
	xor r9d, r9d
	popcnt r9d, r8d
	add r9, rax
	test r8w, r8w
	je .L0_1157
	vmovmskps r8d, ymm3
	mov r10, 72340172838076673
	pdep r11, r8, r10
	mov rbx, -8681104427521506944
	imul r11, 255
	pext r11, rbx, r11
	vmovq xmm3, r11
	vpmovsxbd ymm3, xmm3
	vpermd ymm0, ymm3, ymm0
	vmovups ymmword ptr [rsp - 40], ymm0
	popcnt r8d, r8d
	lea rax, [rdi + rax*4]
	lea r11, [rsp - 72]
	lea rbp, [r8 - 1]
	test rbp, rbp
	mov r12, r11
	cmovge r12, rax
	mov r13d, dword ptr [rsp - 40]
	mov dword ptr [r12], r13d
	mov r13d, ebp
	and r13d, 1
	mov r14d, dword ptr [rsp + r13*4 - 40]
	mov dword ptr [r12 + r13*4], r14d
	cmp rbp, 2
	mov r12, r11
	cmovge r12, rax
	mov r14, qword ptr [rsp + r13*4 - 36]
	mov qword ptr [r12 + r13*4 + 4], r14
	cmp rbp, 4
	mov r12, r11
	cmovge r12, rax
	and ebp, 3
	vmovdqu xmm0, xmmword ptr [rsp + rbp*4 - 36]
	vmovdqu xmmword ptr [r12 + rbp*4 + 4], xmm0
	vmovmskps ebp, ymm2
	pdep r10, rbp, r10
	imul r10, 255
	pext r10, rbx, r10
	vmovq xmm0, r10
	vpmovsxbd ymm0, xmm0
	vpermd ymm0, ymm0, ymm1
	vmovups ymmword ptr [rsp - 40], ymm0
	xor r10d, r10d
	popcnt r10d, ebp
	lea rax, [rax + r8*4]
	add r10, -1
	test r10, r10
	mov r8, r11
	cmovge r8, rax
	mov ebx, dword ptr [rsp - 40]
	mov dword ptr [r8], ebx
	mov ebx, r10d
	and ebx, 1
	mov ebp, dword ptr [rsp + rbx*4 - 40]
	mov dword ptr [r8 + rbx*4], ebp
	cmp r10, 2
	mov r8, r11
	cmovge r8, rax
	mov rbp, qword ptr [rsp + rbx*4 - 36]
	mov qword ptr [r8 + rbx*4 + 4], rbp
	cmp r10, 4
	cmovge r11, rax
	and r10d, 3
	vmovdqu xmm0, xmmword ptr [rsp + r10*4 - 36]
	vmovdqu xmmword ptr [r11 + r10*4 + 4], xmm0
.L0_1157:
	add rcx, 16
	mov rax, r9
.L0_1164:
	mov r8, rdx
	sub r8, rcx
	cmp r8, 4
	jb .L0_1368
	vpxor xmm0, xmm0, xmm0
	mov r8, 72340172838076673
	mov r9, -8681104427521506944
	lea r10, [rsp - 72]
	lea r11, [rdx - 4]
	jmp .L0_1219
	.p2align 6
.L0_1216:
	mov rax, rbp
.L0_1219:
	vmovdqu xmm1, xmmword ptr [rsi + rcx*4]
	vpcmpgtd xmm2, xmm1, xmm0
	vmovmskps ebx, xmm2
	xor ebp, ebp
	popcnt ebp, ebx
	add rbp, rax
	test ebx, ebx
	je .L0_1352
	vmovmskps r12d, xmm2
	pdep r12, r12, r8
	imul r12, 255
	pext r12, r9, r12
	vmovq xmm2, r12
	vpmovsxbd xmm2, xmm2
	vpermilps xmm1, xmm1, xmm2
	vmovups xmmword ptr [rsp - 56], xmm1
	popcnt ebx, ebx
	lea rax, [rdi + rax*4]
	add rbx, -1
	test rbx, rbx
	mov r12, r10
	cmovge r12, rax
	mov r13d, dword ptr [rsp - 56]
	mov dword ptr [r12], r13d
	mov r13d, ebx
	and r13d, 1
	mov r14d, dword ptr [rsp + r13*4 - 56]
	mov dword ptr [r12 + r13*4], r14d
	cmp rbx, 2
	cmovl rax, r10
	mov rbx, qword ptr [rsp + r13*4 - 52]
	mov qword ptr [rax + r13*4 + 4], rbx
.L0_1352:
	add rcx, 4
	cmp rcx, r11
	jbe .L0_1216
	mov rax, rbp
.L0_1368:
	cmp rcx, rdx
	je .L0_1446
.L0_1373:
	lea r8, [rsp - 88]
	.p2align 6
.L0_1408:
	mov r9d, dword ptr [rsi + rcx*4]
	lea r10, [rdi + rax*4]
	test r9d, r9d
	cmovle r10, r8
	mov dword ptr [r10], r9d
	lea r10, [rax + 1]
	test r9d, r9d
	cmovg rax, r10
	add rcx, 1
	cmp rcx, rdx
	jne .L0_1408
.L0_1446:
	vzeroupper
	pop r15
	.cfi_remember_state
	.cfi_def_cfa_offset 48
	pop r14
	.cfi_def_cfa_offset 40
	pop r13
	.cfi_def_cfa_offset 32
	pop r12
	.cfi_def_cfa_offset 24
	pop rbp
	.cfi_def_cfa_offset 16
	pop rbx
	.cfi_def_cfa_offset 8
	ret
	.cfi_endproc
	.size compress, . - compress
	.section .rodata
	.p2align 6
.L0_pool:
	.byte 0,0,0,0,4,0,0,0,1,0,0,0,5,0,0,0
	.byte 0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0

	.section .note.GNU-stack,"",@progbits
