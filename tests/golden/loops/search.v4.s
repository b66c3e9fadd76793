	.intel_syntax noprefix

	.text
	.p2align 6
	.globl search
	.type search, STT_FUNC
search:
	mov rax, -1
	test rdx, rdx
	jle .L0_373
	vpbroadcastd zmm0, esi
	mov ecx, 4096
	xor eax, eax
	jmp .L0_34
.L0_31:
	mov rax, r9
.L0_34:
	lea r8, [rdi + rax*4]
	and r8d, 4095
	mov r9, rcx
	sub r9, r8
	shr r9, 2
	mov r8, rdx
	sub r8, rax
	cmp r8, r9
	cmovb r9, r8
	lea r8, [rax + r9]
	cmp r9, 1
	jb .L0_352
	cmp r9, 32
	jb .L0_201
	lea r9, [r8 - 32]
	.p2align 6
.L0_128:
	vpcmpeqd k0, zmm0, zmmword ptr [rdi + rax*4]
	vpcmpeqd k1, zmm0, zmmword ptr [rdi + rax*4 + 64]
	korw k2, k0, k1
	kortestw k2, k2
	jne .L0_166
	add rax, 32
	cmp rax, r9
	jbe .L0_128
	jmp .L0_201
.L0_166:
	kmovw r9d, k1
	tzcnt r9, r9
	kmovw r10d, k0
	tzcnt r11, r10
	add r9, 16
	test r10w, r10w
	cmovne r9, r11
	add r9, rax
	jmp .L0_322
.L0_201:
	cmp rax, r8
	je .L0_319
	mov r9d, 65535
	.p2align 6
.L0_256:
	mov r10, r8
	sub r10, rax
	bzhi r11d, r9d, r10d
	kmovd k1, r11d
	vpcmpeqd k0{k1}, zmm0, zmmword ptr [rdi + rax*4]
	kortestw k0, k0
	jne .L0_302
	lea r11, [rax + r10]
	add rax, 16
	cmp r10, 16
	ja .L0_256
	jmp .L0_316
.L0_302:
	kmovw r9d, k0
	tzcnt r9, r9
	add r9, rax
	jmp .L0_322
.L0_316:
	mov rax, r11
.L0_319:
	mov r9, rax
.L0_322:
	cmp r9, rdx
	je .L0_377
	cmp r9, r8
	je .L0_31
	mov rax, r9
	.p2align 5
.L0_352:
	cmp dword ptr [rdi + rax*4], esi
	je .L0_373
	add rax, 1
	cmp rax, rdx
	jne .L0_352
	mov rax, -1
.L0_373:
	vzeroupper
	ret
.L0_377:
	mov rax, -1
	vzeroupper
	ret
	.size search, . - search

	.section .note.GNU-stack,"",@progbits
