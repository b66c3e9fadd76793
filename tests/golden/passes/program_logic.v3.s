	.intel_syntax noprefix

	.text
	.p2align 4
	.globl f
	.type f, STT_FUNC
f:
	.cfi_startproc
	push rbx
	.cfi_def_cfa_offset 16
	.cfi_offset rbx, -16
	push rbp
	.cfi_def_cfa_offset 24
	.cfi_offset rbp, -24
	sub rsp, 8
	.cfi_def_cfa rsp, 32
	mov rbx, rdi
	mov rbp, rsi
.L1_12:
	movzx eax, byte ptr [rbx]
	add eax, -40
	add rbx, 1
	cmp al, 9
	ja .L1_108
	movzx eax, al
	lea rcx, [rip + .L1_pool+1]
	movsxd rax, dword ptr [rcx + rax*4]
	add rax, rcx
	jmp rax
.L1_46:
	mov rax, rbx
	.p2align 4
.L1_64:
	cmp byte ptr [rax], 32
	lea rax, [rax + 1]
	jne .L1_12
	jmp .L1_64
.L1_75:
	mov edi, 1
	call act@PLT
	jmp .L1_12
.L1_87:
	mov edi, 2
	call act@PLT
	mov ecx, dword ptr [rbp]
	test eax, eax
	js .L1_108
	test ecx, ecx
	jne .L1_12
.L1_108:
	add rsp, 8
	.cfi_remember_state
	.cfi_def_cfa_offset 24
	pop rbp
	.cfi_def_cfa_offset 16
	pop rbx
	.cfi_def_cfa_offset 8
	ret
	.cfi_endproc
	.size f, . - f
	.section .rodata
	.p2align 6
.L1_pool:
	.byte 204
	.long .L1_75 - .L1_pool - 1
	.long .L1_87 - .L1_pool - 1
	.long .L1_46 - .L1_pool - 1
	.long .L1_75 - .L1_pool - 1
	.long .L1_108 - .L1_pool - 1
	.long .L1_87 - .L1_pool - 1
	.long .L1_46 - .L1_pool - 1
	.long .L1_75 - .L1_pool - 1
	.long .L1_108 - .L1_pool - 1
	.long .L1_87 - .L1_pool - 1

	.section .note.GNU-stack,"",@progbits
