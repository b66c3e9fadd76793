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
	push r12
	.cfi_def_cfa_offset 32
	.cfi_offset r12, -32
	mov rbx, rdi
	mov rbp, rsi
.L1_10:
	movzx eax, byte ptr [rbx]
	add eax, -40
	add rbx, 1
	cmp al, 9
	ja .L1_115
	movzx eax, al
	lea rcx, [rip + .L1_pool+0]
	movsxd rax, dword ptr [rcx + rax*4]
	add rax, rcx
	jmp rax
.L1_44:
	mov rax, rbx
	.p2align 4
.L1_48:
	cmp byte ptr [rax], 32
	lea rax, [rax + 1]
	jne .L1_10
	jmp .L1_48
.L1_59:
	mov r12d, 1
	.p2align 4
.L1_80:
	mov rdi, r12
	call act@PLT
	test eax, eax
	jne .L1_10
	jmp .L1_80
.L1_94:
	mov edi, 2
	call act@PLT
	mov ecx, dword ptr [rbp]
	test eax, eax
	js .L1_115
	test ecx, ecx
	jne .L1_10
.L1_115:
	pop r12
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
	.long .L1_59 - .L1_pool - 0
	.long .L1_94 - .L1_pool - 0
	.long .L1_44 - .L1_pool - 0
	.long .L1_59 - .L1_pool - 0
	.long .L1_115 - .L1_pool - 0
	.long .L1_94 - .L1_pool - 0
	.long .L1_44 - .L1_pool - 0
	.long .L1_59 - .L1_pool - 0
	.long .L1_115 - .L1_pool - 0
	.long .L1_94 - .L1_pool - 0

	.section .note.GNU-stack,"",@progbits
