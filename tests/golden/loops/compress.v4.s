	.intel_syntax noprefix

	.text
	.p2align 6
	.globl compress
	.type compress, STT_FUNC
compress:
	xor eax, eax
	test rdx, rdx
	jle .L0_282
	xor eax, eax
	xor ecx, ecx
	cmp rdx, 32
	jb .L0_174
	vpxor xmm0, xmm0, xmm0
	mov r8, -1
	lea r9, [rdx - 32]
	xor ecx, ecx
	xor r10d, r10d
	jmp .L0_67
	.p2align 6
.L0_64:
	mov r10, rax
.L0_67:
	vmovdqu32 zmm1, zmmword ptr [rsi + rcx*4]
	vpcmpnled k1, zmm1, zmm0
	kmovw eax, k1
	popcnt eax, eax
	vpcompressd zmm1{k1}, zmm1
	bzhi r11, r8, rax
	kmovq k1, r11
	vmovdqu32 zmmword ptr [rdi + r10*4]{k1}, zmm1
	vmovdqu32 zmm1, zmmword ptr [rsi + rcx*4 + 64]
	vpcmpnled k1, zmm1, zmm0
	kmovw r11d, k1
	popcnt r11d, r11d
	add rax, r10
	vpcompressd zmm1{k1}, zmm1
	bzhi r10, r8, r11
	kmovq k1, r10
	vmovdqu32 zmmword ptr [rdi + rax*4]{k1}, zmm1
	add rax, r11
	add rcx, 32
	cmp rcx, r9
	jbe .L0_64
.L0_174:
	cmp rcx, rdx
	je .L0_282
	mov r8d, 65535
	vpxor xmm0, xmm0, xmm0
	mov r9, -1
	.p2align 4
.L0_208:
	mov r10, rdx
	sub r10, rcx
	bzhi r10d, r8d, r10d
	kmovd k1, r10d
	vmovdqu32 zmm1{k1}{z}, zmmword ptr [rsi + rcx*4]
	vpcmpnled k1{k1}, zmm1, zmm0
	kmovw r10d, k1
	popcnt r10d, r10d
	vpcompressd zmm1{k1}, zmm1
	bzhi r11, r9, r10
	kmovq k1, r11
	vmovdqu32 zmmword ptr [rdi + rax*4]{k1}, zmm1
	add rax, r10
	add rcx, 16
	cmp rcx, rdx
	jb .L0_208
.L0_282:
	vzeroupper
	ret
	.size compress, . - compress

	.section .note.GNU-stack,"",@progbits
