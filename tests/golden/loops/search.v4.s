	.intel_syntax noprefix

	.text
	.p2align 6
	.globl search
	.type search, STT_FUNC
search:
	mov rax, -1
	test rdx, rdx
	jle .L0_437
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
	jb .L0_416
	cmp r9, 64
	jb .L0_269
	lea r9, [r8 - 64]
	.p2align 6
.L0_128:
	vpcmpeqd k0, zmm0, zmmword ptr [rdi + rax*4]
	vpcmpeqd k1, zmm0, zmmword ptr [rdi + rax*4 + 64]
	vpcmpeqd k2, zmm0, zmmword ptr [rdi + rax*4 + 128]
	vpcmpeqd k3, zmm0, zmmword ptr [rdi + rax*4 + 192]
	korw k4, k0, k1
	korw k4, k4, k2
	korw k4, k4, k3
	kortestw k4, k4
	jne .L0_192
	add rax, 64
	cmp rax, r9
	jbe .L0_128
	jmp .L0_269
.L0_192:
	kmovw r9d, k3
	tzcnt r9, r9
	kmovw r10d, k2
	tzcnt r11, r10
	add r11, 32
	add r9, 48
	test r10w, r10w
	cmovne r9, r11
	kmovw r10d, k1
	tzcnt r11, r10
	add r11, 16
	test r10w, r10w
	cmovne r9, r11
	kmovw r10d, k0
	tzcnt r11, r10
	test r10w, r10w
	cmovne r9, r11
	add r9, rax
	jmp .L0_386
.L0_269:
	cmp rax, r8
	je .L0_383
	mov r9d, 65535
	.p2align 6
.L0_320:
	mov r10, r8
	sub r10, rax
	bzhi r11d, r9d, r10d
	kmovd k1, r11d
	vpcmpeqd k0{k1}, zmm0, zmmword ptr [rdi + rax*4]
	kortestw k0, k0
	jne .L0_366
	lea r11, [rax + r10]
	add rax, 16
	cmp r10, 16
	ja .L0_320
	jmp .L0_380
.L0_366:
	kmovw r9d, k0
	tzcnt r9, r9
	add r9, rax
	jmp .L0_386
.L0_380:
	mov rax, r11
.L0_383:
	mov r9, rax
.L0_386:
	cmp r9, rdx
	je .L0_441
	cmp r9, r8
	je .L0_31
	mov rax, r9
	.p2align 5
.L0_416:
	cmp dword ptr [rdi + rax*4], esi
	je .L0_437
	add rax, 1
	cmp rax, rdx
	jne .L0_416
	mov rax, -1
.L0_437:
	vzeroupper
	ret
.L0_441:
	mov rax, -1
	vzeroupper
	ret
	.size search, . - search

	.section .note.GNU-stack,"",@progbits
