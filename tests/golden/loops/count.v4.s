	.intel_syntax noprefix

	.text
	.p2align 6
	.globl count
	.type count, STT_FUNC
count:
	.cfi_startproc
	xor eax, eax
	test rsi, rsi
	jle .L0_190
	xor eax, eax
	xor ecx, ecx
	cmp rsi, 128
	jb .L0_119
	vpbroadcastd zmm0, dword ptr [rip + .L0_pool+0]
	mov rdx, rsi
	and rdx, -128
	xor ecx, ecx
	xor eax, eax
	.p2align 6
.L0_64:
	vpcmpeqb k0, zmm0, zmmword ptr [rdi + rcx]
	kmovq r8, k0
	popcnt r8, r8
	add rax, r8
	vpcmpeqb k0, zmm0, zmmword ptr [rdi + rcx + 64]
	kmovq r8, k0
	popcnt r8, r8
	add rcx, 128
	add rax, r8
	cmp rcx, rdx
	jb .L0_64
.L0_119:
	cmp rcx, rsi
	je .L0_190
	mov rdx, -1
	vpbroadcastd zmm0, dword ptr [rip + .L0_pool+0]
	.p2align 4
.L0_144:
	mov r8, rsi
	sub r8, rcx
	bzhi r8, rdx, r8
	kmovq k1, r8
	vpcmpeqb k0{k1}, zmm0, zmmword ptr [rdi + rcx]
	kmovq r8, k0
	popcnt r8, r8
	add rax, r8
	add rcx, 64
	cmp rcx, rsi
	jb .L0_144
.L0_190:
	vzeroupper
	ret
	.cfi_endproc
	.size count, . - count
	.section .rodata
	.p2align 6
.L0_pool:
	.byte 10,10,10,10

	.section .note.GNU-stack,"",@progbits
