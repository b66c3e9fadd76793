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
	xor eax, eax
	test rdx, rdx
	jle .L0_1270
	cmp rdx, 4
	jae .L0_34
	xor ecx, ecx
	xor eax, eax
	jmp .L0_1224
.L0_34:
	xor eax, eax
	xor ecx, ecx
	cmp rdx, 32
	jb .L0_680
	vpxor xmm0, xmm0, xmm0
	vmovups ymm1, ymmword ptr [rip + .L0_pool+2048]
	lea r8, [rip + .L0_pool+0]
	lea r9, [rsp - 64]
	mov r10, rdx
	and r10, -32
	xor ecx, ecx
	xor r11d, r11d
	jmp .L0_99
	.p2align 5
.L0_96:
	mov r11, rax
.L0_99:
	vmovdqu ymm2, ymmword ptr [rsi + rcx*4]
	vmovdqu ymm3, ymmword ptr [rsi + rcx*4 + 32]
	vpcmpgtd ymm4, ymm2, ymm0
	vpcmpgtd ymm5, ymm3, ymm0
	vpackssdw ymm6, ymm4, ymm5
	vpacksswb ymm6, ymm6, ymm6
	vpermd ymm6, ymm1, ymm6
	vpmovmskb ebx, xmm6
	xor eax, eax
	popcnt eax, ebx
	add rax, r11
	test bx, bx
	je .L0_381
	vmovmskps ebx, ymm4
	vpmovsxbd ymm4, qword ptr [r8 + rbx*8]
	vpermd ymm2, ymm4, ymm2
	vmovups ymmword ptr [rsp - 32], ymm2
	popcnt ebx, ebx
	lea r11, [rdi + r11*4]
	lea rbp, [rbx - 1]
	test rbp, rbp
	mov r12, r9
	cmovge r12, r11
	mov r13d, dword ptr [rsp - 32]
	mov dword ptr [r12], r13d
	mov r13d, ebp
	and r13d, 1
	mov r14d, dword ptr [rsp + r13*4 - 32]
	mov dword ptr [r12 + r13*4], r14d
	cmp rbp, 2
	mov r12, r9
	cmovge r12, r11
	mov r14, qword ptr [rsp + r13*4 - 28]
	mov qword ptr [r12 + r13*4 + 4], r14
	cmp rbp, 4
	mov r12, r9
	cmovge r12, r11
	and ebp, 3
	vmovdqu xmm2, xmmword ptr [rsp + rbp*4 - 28]
	vmovdqu xmmword ptr [r12 + rbp*4 + 4], xmm2
	vmovmskps ebp, ymm5
	vpmovsxbd ymm2, qword ptr [r8 + rbp*8]
	vpermd ymm2, ymm2, ymm3
	vmovups ymmword ptr [rsp - 32], ymm2
	popcnt ebp, ebp
	lea r11, [r11 + rbx*4]
	add rbp, -1
	test rbp, rbp
	mov rbx, r9
	cmovge rbx, r11
	mov r12d, dword ptr [rsp - 32]
	mov dword ptr [rbx], r12d
	mov r12d, ebp
	and r12d, 1
	mov r13d, dword ptr [rsp + r12*4 - 32]
	mov dword ptr [rbx + r12*4], r13d
	cmp rbp, 2
	mov rbx, r9
	cmovge rbx, r11
	mov r13, qword ptr [rsp + r12*4 - 28]
	mov qword ptr [rbx + r12*4 + 4], r13
	cmp rbp, 4
	cmovl r11, r9
	and ebp, 3
	vmovdqu xmm2, xmmword ptr [rsp + rbp*4 - 28]
	vmovdqu xmmword ptr [r11 + rbp*4 + 4], xmm2
.L0_381:
	mov r11, rax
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
	add rax, r11
	test bx, bx
	je .L0_667
	vmovmskps ebx, ymm4
	vpmovsxbd ymm4, qword ptr [r8 + rbx*8]
	vpermd ymm2, ymm4, ymm2
	vmovups ymmword ptr [rsp - 32], ymm2
	popcnt ebx, ebx
	lea r11, [rdi + r11*4]
	lea rbp, [rbx - 1]
	test rbp, rbp
	mov r12, r9
	cmovge r12, r11
	mov r13d, dword ptr [rsp - 32]
	mov dword ptr [r12], r13d
	mov r13d, ebp
	and r13d, 1
	mov r14d, dword ptr [rsp + r13*4 - 32]
	mov dword ptr [r12 + r13*4], r14d
	cmp rbp, 2
	mov r12, r9
	cmovge r12, r11
	mov r14, qword ptr [rsp + r13*4 - 28]
	mov qword ptr [r12 + r13*4 + 4], r14
	cmp rbp, 4
	mov r12, r9
	cmovge r12, r11
	and ebp, 3
	vmovdqu xmm2, xmmword ptr [rsp + rbp*4 - 28]
	vmovdqu xmmword ptr [r12 + rbp*4 + 4], xmm2
	vmovmskps ebp, ymm5
	vpmovsxbd ymm2, qword ptr [r8 + rbp*8]
	vpermd ymm2, ymm2, ymm3
	vmovups ymmword ptr [rsp - 32], ymm2
	popcnt ebp, ebp
	lea r11, [r11 + rbx*4]
	add rbp, -1
	test rbp, rbp
	mov rbx, r9
	cmovge rbx, r11
	mov r12d, dword ptr [rsp - 32]
	mov dword ptr [rbx], r12d
	mov r12d, ebp
	and r12d, 1
	mov r13d, dword ptr [rsp + r12*4 - 32]
	mov dword ptr [rbx + r12*4], r13d
	cmp rbp, 2
	mov rbx, r9
	cmovge rbx, r11
	mov r13, qword ptr [rsp + r12*4 - 28]
	mov qword ptr [rbx + r12*4 + 4], r13
	cmp rbp, 4
	cmovl r11, r9
	and ebp, 3
	vmovdqu xmm2, xmmword ptr [rsp + rbp*4 - 28]
	vmovdqu xmmword ptr [r11 + rbp*4 + 4], xmm2
.L0_667:
	add rcx, 32
	cmp rcx, r10
	jb .L0_96
.L0_680:
	mov r8, rdx
	sub r8, rcx
	cmp r8, 16
	jb .L0_1016
	vmovdqu ymm0, ymmword ptr [rsi + rcx*4]
	vmovdqu ymm1, ymmword ptr [rsi + rcx*4 + 32]
	vpxor xmm2, xmm2, xmm2
	vpcmpgtd ymm3, ymm0, ymm2
	vpcmpgtd ymm2, ymm1, ymm2
	vpackssdw ymm4, ymm3, ymm2
	vpacksswb ymm4, ymm4, ymm4
	vmovups ymm5, ymmword ptr [rip + .L0_pool+2048]
	vpermd ymm4, ymm5, ymm4
	vpmovmskb r8d, xmm4
	xor r9d, r9d
	popcnt r9d, r8d
	add r9, rax
	test r8w, r8w
	je .L0_1009
	vmovmskps r8d, ymm3
	lea r10, [rip + .L0_pool+0]
	vpmovsxbd ymm3, qword ptr [r10 + r8*8]
	vpermd ymm0, ymm3, ymm0
	vmovups ymmword ptr [rsp - 32], ymm0
	popcnt r8d, r8d
	lea rax, [rdi + rax*4]
	lea r11, [rsp - 64]
	lea rbx, [r8 - 1]
	test rbx, rbx
	mov rbp, r11
	cmovge rbp, rax
	mov r12d, dword ptr [rsp - 32]
	mov dword ptr [rbp], r12d
	mov r12d, ebx
	and r12d, 1
	mov r13d, dword ptr [rsp + r12*4 - 32]
	mov dword ptr [rbp + r12*4], r13d
	cmp rbx, 2
	mov rbp, r11
	cmovge rbp, rax
	mov r13, qword ptr [rsp + r12*4 - 28]
	mov qword ptr [rbp + r12*4 + 4], r13
	cmp rbx, 4
	mov rbp, r11
	cmovge rbp, rax
	and ebx, 3
	vmovdqu xmm0, xmmword ptr [rsp + rbx*4 - 28]
	vmovdqu xmmword ptr [rbp + rbx*4 + 4], xmm0
	vmovmskps ebx, ymm2
	vpmovsxbd ymm0, qword ptr [r10 + rbx*8]
	vpermd ymm0, ymm0, ymm1
	vmovups ymmword ptr [rsp - 32], ymm0
	xor r10d, r10d
	popcnt r10d, ebx
	lea rax, [rax + r8*4]
	add r10, -1
	test r10, r10
	mov r8, r11
	cmovge r8, rax
	mov ebx, dword ptr [rsp - 32]
	mov dword ptr [r8], ebx
	mov ebx, r10d
	and ebx, 1
	mov ebp, dword ptr [rsp + rbx*4 - 32]
	mov dword ptr [r8 + rbx*4], ebp
	cmp r10, 2
	mov r8, r11
	cmovge r8, rax
	mov rbp, qword ptr [rsp + rbx*4 - 28]
	mov qword ptr [r8 + rbx*4 + 4], rbp
	cmp r10, 4
	cmovge r11, rax
	and r10d, 3
	vmovdqu xmm0, xmmword ptr [rsp + r10*4 - 28]
	vmovdqu xmmword ptr [r11 + r10*4 + 4], xmm0
.L0_1009:
	add rcx, 16
	mov rax, r9
.L0_1016:
	mov r8, rdx
	sub r8, rcx
	cmp r8, 4
	jb .L0_1219
	vpxor xmm0, xmm0, xmm0
	lea r8, [rip + .L0_pool+0]
	lea r9, [rsp - 64]
	lea r10, [rdx - 4]
	jmp .L0_1091
	.p2align 6
.L0_1088:
	mov rax, rbx
.L0_1091:
	vmovdqu xmm1, xmmword ptr [rsi + rcx*4]
	vpcmpgtd xmm2, xmm1, xmm0
	vmovmskps r11d, xmm2
	xor ebx, ebx
	popcnt ebx, r11d
	add rbx, rax
	test r11d, r11d
	je .L0_1207
	vmovmskps ebp, xmm2
	vpmovsxbd xmm2, dword ptr [r8 + rbp*8]
	vpermilps xmm1, xmm1, xmm2
	vmovups xmmword ptr [rsp - 48], xmm1
	popcnt r11d, r11d
	lea rax, [rdi + rax*4]
	add r11, -1
	test r11, r11
	mov rbp, r9
	cmovge rbp, rax
	mov r12d, dword ptr [rsp - 48]
	mov dword ptr [rbp], r12d
	mov r12d, r11d
	and r12d, 1
	mov r13d, dword ptr [rsp + r12*4 - 48]
	mov dword ptr [rbp + r12*4], r13d
	cmp r11, 2
	cmovl rax, r9
	mov r11, qword ptr [rsp + r12*4 - 44]
	mov qword ptr [rax + r12*4 + 4], r11
.L0_1207:
	add rcx, 4
	cmp rcx, r10
	jbe .L0_1088
	mov rax, rbx
.L0_1219:
	cmp rcx, rdx
	je .L0_1270
.L0_1224:
	lea r8, [rsp - 80]
	.p2align 4
.L0_1232:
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
	jne .L0_1232
.L0_1270:
	vzeroupper
	pop r14
	.cfi_remember_state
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
	.byte 0,0,0,0,0,0,0,0,128,0,0,0,0,0,0,0
	.byte 129,0,0,0,0,0,0,0,128,129,0,0,0,0,0,0
	.byte 130,0,0,0,0,0,0,0,128,130,0,0,0,0,0,0
	.byte 129,130,0,0,0,0,0,0,128,129,130,0,0,0,0,0
	.byte 131,0,0,0,0,0,0,0,128,131,0,0,0,0,0,0
	.byte 129,131,0,0,0,0,0,0,128,129,131,0,0,0,0,0
	.byte 130,131,0,0,0,0,0,0,128,130,131,0,0,0,0,0
	.byte 129,130,131,0,0,0,0,0,128,129,130,131,0,0,0,0
	.byte 132,0,0,0,0,0,0,0,128,132,0,0,0,0,0,0
	.byte 129,132,0,0,0,0,0,0,128,129,132,0,0,0,0,0
	.byte 130,132,0,0,0,0,0,0,128,130,132,0,0,0,0,0
	.byte 129,130,132,0,0,0,0,0,128,129,130,132,0,0,0,0
	.byte 131,132,0,0,0,0,0,0,128,131,132,0,0,0,0,0
	.byte 129,131,132,0,0,0,0,0,128,129,131,132,0,0,0,0
	.byte 130,131,132,0,0,0,0,0,128,130,131,132,0,0,0,0
	.byte 129,130,131,132,0,0,0,0,128,129,130,131,132,0,0,0
	.byte 133,0,0,0,0,0,0,0,128,133,0,0,0,0,0,0
	.byte 129,133,0,0,0,0,0,0,128,129,133,0,0,0,0,0
	.byte 130,133,0,0,0,0,0,0,128,130,133,0,0,0,0,0
	.byte 129,130,133,0,0,0,0,0,128,129,130,133,0,0,0,0
	.byte 131,133,0,0,0,0,0,0,128,131,133,0,0,0,0,0
	.byte 129,131,133,0,0,0,0,0,128,129,131,133,0,0,0,0
	.byte 130,131,133,0,0,0,0,0,128,130,131,133,0,0,0,0
	.byte 129,130,131,133,0,0,0,0,128,129,130,131,133,0,0,0
	.byte 132,133,0,0,0,0,0,0,128,132,133,0,0,0,0,0
	.byte 129,132,133,0,0,0,0,0,128,129,132,133,0,0,0,0
	.byte 130,132,133,0,0,0,0,0,128,130,132,133,0,0,0,0
	.byte 129,130,132,133,0,0,0,0,128,129,130,132,133,0,0,0
	.byte 131,132,133,0,0,0,0,0,128,131,132,133,0,0,0,0
	.byte 129,131,132,133,0,0,0,0,128,129,131,132,133,0,0,0
	.byte 130,131,132,133,0,0,0,0,128,130,131,132,133,0,0,0
	.byte 129,130,131,132,133,0,0,0,128,129,130,131,132,133,0,0
	.byte 134,0,0,0,0,0,0,0,128,134,0,0,0,0,0,0
	.byte 129,134,0,0,0,0,0,0,128,129,134,0,0,0,0,0
	.byte 130,134,0,0,0,0,0,0,128,130,134,0,0,0,0,0
	.byte 129,130,134,0,0,0,0,0,128,129,130,134,0,0,0,0
	.byte 131,134,0,0,0,0,0,0,128,131,134,0,0,0,0,0
	.byte 129,131,134,0,0,0,0,0,128,129,131,134,0,0,0,0
	.byte 130,131,134,0,0,0,0,0,128,130,131,134,0,0,0,0
	.byte 129,130,131,134,0,0,0,0,128,129,130,131,134,0,0,0
	.byte 132,134,0,0,0,0,0,0,128,132,134,0,0,0,0,0
	.byte 129,132,134,0,0,0,0,0,128,129,132,134,0,0,0,0
	.byte 130,132,134,0,0,0,0,0,128,130,132,134,0,0,0,0
	.byte 129,130,132,134,0,0,0,0,128,129,130,132,134,0,0,0
	.byte 131,132,134,0,0,0,0,0,128,131,132,134,0,0,0,0
	.byte 129,131,132,134,0,0,0,0,128,129,131,132,134,0,0,0
	.byte 130,131,132,134,0,0,0,0,128,130,131,132,134,0,0,0
	.byte 129,130,131,132,134,0,0,0,128,129,130,131,132,134,0,0
	.byte 133,134,0,0,0,0,0,0,128,133,134,0,0,0,0,0
	.byte 129,133,134,0,0,0,0,0,128,129,133,134,0,0,0,0
	.byte 130,133,134,0,0,0,0,0,128,130,133,134,0,0,0,0
	.byte 129,130,133,134,0,0,0,0,128,129,130,133,134,0,0,0
	.byte 131,133,134,0,0,0,0,0,128,131,133,134,0,0,0,0
	.byte 129,131,133,134,0,0,0,0,128,129,131,133,134,0,0,0
	.byte 130,131,133,134,0,0,0,0,128,130,131,133,134,0,0,0
	.byte 129,130,131,133,134,0,0,0,128,129,130,131,133,134,0,0
	.byte 132,133,134,0,0,0,0,0,128,132,133,134,0,0,0,0
	.byte 129,132,133,134,0,0,0,0,128,129,132,133,134,0,0,0
	.byte 130,132,133,134,0,0,0,0,128,130,132,133,134,0,0,0
	.byte 129,130,132,133,134,0,0,0,128,129,130,132,133,134,0,0
	.byte 131,132,133,134,0,0,0,0,128,131,132,133,134,0,0,0
	.byte 129,131,132,133,134,0,0,0,128,129,131,132,133,134,0,0
	.byte 130,131,132,133,134,0,0,0,128,130,131,132,133,134,0,0
	.byte 129,130,131,132,133,134,0,0,128,129,130,131,132,133,134,0
	.byte 135,0,0,0,0,0,0,0,128,135,0,0,0,0,0,0
	.byte 129,135,0,0,0,0,0,0,128,129,135,0,0,0,0,0
	.byte 130,135,0,0,0,0,0,0,128,130,135,0,0,0,0,0
	.byte 129,130,135,0,0,0,0,0,128,129,130,135,0,0,0,0
	.byte 131,135,0,0,0,0,0,0,128,131,135,0,0,0,0,0
	.byte 129,131,135,0,0,0,0,0,128,129,131,135,0,0,0,0
	.byte 130,131,135,0,0,0,0,0,128,130,131,135,0,0,0,0
	.byte 129,130,131,135,0,0,0,0,128,129,130,131,135,0,0,0
	.byte 132,135,0,0,0,0,0,0,128,132,135,0,0,0,0,0
	.byte 129,132,135,0,0,0,0,0,128,129,132,135,0,0,0,0
	.byte 130,132,135,0,0,0,0,0,128,130,132,135,0,0,0,0
	.byte 129,130,132,135,0,0,0,0,128,129,130,132,135,0,0,0
	.byte 131,132,135,0,0,0,0,0,128,131,132,135,0,0,0,0
	.byte 129,131,132,135,0,0,0,0,128,129,131,132,135,0,0,0
	.byte 130,131,132,135,0,0,0,0,128,130,131,132,135,0,0,0
	.byte 129,130,131,132,135,0,0,0,128,129,130,131,132,135,0,0
	.byte 133,135,0,0,0,0,0,0,128,133,135,0,0,0,0,0
	.byte 129,133,135,0,0,0,0,0,128,129,133,135,0,0,0,0
	.byte 130,133,135,0,0,0,0,0,128,130,133,135,0,0,0,0
	.byte 129,130,133,135,0,0,0,0,128,129,130,133,135,0,0,0
	.byte 131,133,135,0,0,0,0,0,128,131,133,135,0,0,0,0
	.byte 129,131,133,135,0,0,0,0,128,129,131,133,135,0,0,0
	.byte 130,131,133,135,0,0,0,0,128,130,131,133,135,0,0,0
	.byte 129,130,131,133,135,0,0,0,128,129,130,131,133,135,0,0
	.byte 132,133,135,0,0,0,0,0,128,132,133,135,0,0,0,0
	.byte 129,132,133,135,0,0,0,0,128,129,132,133,135,0,0,0
	.byte 130,132,133,135,0,0,0,0,128,130,132,133,135,0,0,0
	.byte 129,130,132,133,135,0,0,0,128,129,130,132,133,135,0,0
	.byte 131,132,133,135,0,0,0,0,128,131,132,133,135,0,0,0
	.byte 129,131,132,133,135,0,0,0,128,129,131,132,133,135,0,0
	.byte 130,131,132,133,135,0,0,0,128,130,131,132,133,135,0,0
	.byte 129,130,131,132,133,135,0,0,128,129,130,131,132,133,135,0
	.byte 134,135,0,0,0,0,0,0,128,134,135,0,0,0,0,0
	.byte 129,134,135,0,0,0,0,0,128,129,134,135,0,0,0,0
	.byte 130,134,135,0,0,0,0,0,128,130,134,135,0,0,0,0
	.byte 129,130,134,135,0,0,0,0,128,129,130,134,135,0,0,0
	.byte 131,134,135,0,0,0,0,0,128,131,134,135,0,0,0,0
	.byte 129,131,134,135,0,0,0,0,128,129,131,134,135,0,0,0
	.byte 130,131,134,135,0,0,0,0,128,130,131,134,135,0,0,0
	.byte 129,130,131,134,135,0,0,0,128,129,130,131,134,135,0,0
	.byte 132,134,135,0,0,0,0,0,128,132,134,135,0,0,0,0
	.byte 129,132,134,135,0,0,0,0,128,129,132,134,135,0,0,0
	.byte 130,132,134,135,0,0,0,0,128,130,132,134,135,0,0,0
	.byte 129,130,132,134,135,0,0,0,128,129,130,132,134,135,0,0
	.byte 131,132,134,135,0,0,0,0,128,131,132,134,135,0,0,0
	.byte 129,131,132,134,135,0,0,0,128,129,131,132,134,135,0,0
	.byte 130,131,132,134,135,0,0,0,128,130,131,132,134,135,0,0
	.byte 129,130,131,132,134,135,0,0,128,129,130,131,132,134,135,0
	.byte 133,134,135,0,0,0,0,0,128,133,134,135,0,0,0,0
	.byte 129,133,134,135,0,0,0,0,128,129,133,134,135,0,0,0
	.byte 130,133,134,135,0,0,0,0,128,130,133,134,135,0,0,0
	.byte 129,130,133,134,135,0,0,0,128,129,130,133,134,135,0,0
	.byte 131,133,134,135,0,0,0,0,128,131,133,134,135,0,0,0
	.byte 129,131,133,134,135,0,0,0,128,129,131,133,134,135,0,0
	.byte 130,131,133,134,135,0,0,0,128,130,131,133,134,135,0,0
	.byte 129,130,131,133,134,135,0,0,128,129,130,131,133,134,135,0
	.byte 132,133,134,135,0,0,0,0,128,132,133,134,135,0,0,0
	.byte 129,132,133,134,135,0,0,0,128,129,132,133,134,135,0,0
	.byte 130,132,133,134,135,0,0,0,128,130,132,133,134,135,0,0
	.byte 129,130,132,133,134,135,0,0,128,129,130,132,133,134,135,0
	.byte 131,132,133,134,135,0,0,0,128,131,132,133,134,135,0,0
	.byte 129,131,132,133,134,135,0,0,128,129,131,132,133,134,135,0
	.byte 130,131,132,133,134,135,0,0,128,130,131,132,133,134,135,0
	.byte 129,130,131,132,133,134,135,0,128,129,130,131,132,133,134,135
	.byte 0,0,0,0,4,0,0,0,1,0,0,0,5,0,0,0
	.byte 0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0

	.section .note.GNU-stack,"",@progbits
