	.intel_syntax noprefix

	.text
	.p2align 6
	.globl search
	.type search, STT_FUNC
search:
	.cfi_startproc
	push rbx
	.cfi_def_cfa_offset 16
	.cfi_offset rbx, -16
	mov rax, -1
	test rdx, rdx
	jle .L0_501
	vpbroadcastd zmm0, esi
	mov ecx, 4096
	mov r8d, 64
	xor eax, eax
	jmp .L0_41
.L0_38:
	mov rax, r10
.L0_41:
	lea r9, [rdi + rax*4]
	and r9d, 4095
	mov r10, rcx
	sub r10, r9
	shr r10, 2
	mov r9, rdx
	sub r9, rax
	cmp r9, r10
	cmovb r10, r9
	lea r9, [rax + r10]
	cmp r10, 1
	jb .L0_480
	cmp rax, 64
	mov r10, r8
	cmova r10, rax
	cmp r9, r10
	cmovb r10, r9
	mov r11, r10
	sub r11, rax
	cmp r11, 16
	jb .L0_170
	add r10, -16
	.p2align 6
.L0_128:
	vpcmpeqd k0, zmm0, zmmword ptr [rdi + rax*4]
	kortestw k0, k0
	jne .L0_153
	add rax, 16
	cmp rax, r10
	jbe .L0_128
	jmp .L0_170
.L0_153:
	kmovw r10d, k0
	tzcnt r10, r10
	add r10, rax
	jmp .L0_449
.L0_170:
	mov r10, r9
	sub r10, rax
	cmp r10, 64
	jb .L0_339
	lea r10, [r9 - 64]
	.p2align 6
.L0_192:
	vpcmpeqd k0, zmm0, zmmword ptr [rdi + rax*4]
	vpcmpeqd k1, zmm0, zmmword ptr [rdi + rax*4 + 64]
	vpcmpeqd k2, zmm0, zmmword ptr [rdi + rax*4 + 128]
	vpcmpeqd k3, zmm0, zmmword ptr [rdi + rax*4 + 192]
	korw k4, k0, k1
	korw k4, k4, k2
	korw k4, k4, k3
	kortestw k4, k4
	jne .L0_256
	add rax, 64
	cmp rax, r10
	jbe .L0_192
	jmp .L0_339
.L0_256:
	kmovw r10d, k3
	tzcnt r10, r10
	kmovw r11d, k2
	xor ebx, ebx
	tzcnt rbx, r11
	add rbx, 32
	add r10, 48
	test r11w, r11w
	cmovne r10, rbx
	kmovw r11d, k1
	xor ebx, ebx
	tzcnt rbx, r11
	add rbx, 16
	test r11w, r11w
	cmovne r10, rbx
	kmovw r11d, k0
	xor ebx, ebx
	tzcnt rbx, r11
	test r11w, r11w
	cmovne r10, rbx
	add r10, rax
	jmp .L0_449
.L0_339:
	cmp rax, r9
	je .L0_446
	mov r10d, 65535
	.p2align 6
.L0_384:
	mov r11, r9
	sub r11, rax
	bzhi ebx, r10d, r11d
	kmovd k1, ebx
	vpcmpeqd k0{k1}, zmm0, zmmword ptr [rdi + rax*4]
	kortestw k0, k0
	jne .L0_429
	lea rbx, [rax + r11]
	add rax, 16
	cmp r11, 16
	ja .L0_384
	jmp .L0_443
.L0_429:
	kmovw r10d, k0
	tzcnt r10, r10
	add r10, rax
	jmp .L0_449
.L0_443:
	mov rax, rbx
.L0_446:
	mov r10, rax
.L0_449:
	cmp r10, rdx
	je .L0_506
	cmp r10, r9
	je .L0_38
	mov rax, r10
	.p2align 5
.L0_480:
	cmp dword ptr [rdi + rax*4], esi
	je .L0_501
	add rax, 1
	cmp rax, rdx
	jne .L0_480
	mov rax, -1
.L0_501:
	vzeroupper
	pop rbx
	.cfi_remember_state
	.cfi_def_cfa_offset 8
	ret
	.cfi_restore_state
.L0_506:
	mov rax, -1
	vzeroupper
	pop rbx
	.cfi_remember_state
	.cfi_def_cfa_offset 8
	ret
	.cfi_endproc
	.size search, . - search

	.section .note.GNU-stack,"",@progbits
