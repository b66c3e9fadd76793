	.intel_syntax noprefix

	.text
	.p2align 6
	.globl compress
	.type compress, STT_FUNC
compress:
	.cfi_startproc
	xor eax, eax
	test rdx, rdx
	jle .L0_430
	xor eax, eax
	xor ecx, ecx
	cmp rdx, 64
	jb .L0_311
	vpxor xmm0, xmm0, xmm0
	mov r8, -1
	lea r9, [rdx - 64]
	xor ecx, ecx
	xor eax, eax
	.p2align 4
.L0_48:
	vmovdqu32 zmm1, zmmword ptr [rsi + rcx*4]
	vpcmpnled k1, zmm1, zmm0
	kmovw r10d, k1
	xor r11d, r11d
	popcnt r11d, r10d
	add r11, rax
	test r10w, r10w
	je .L0_111
	vpcompressd zmm1{k1}, zmm1
	popcnt r10d, r10d
	bzhi r10, r8, r10
	kmovq k1, r10
	vmovdqu32 zmmword ptr [rdi + rax*4]{k1}, zmm1
.L0_111:
	vmovdqu32 zmm1, zmmword ptr [rsi + rcx*4 + 64]
	vpcmpnled k1, zmm1, zmm0
	kmovw eax, k1
	xor r10d, r10d
	popcnt r10d, eax
	add r10, r11
	test ax, ax
	je .L0_173
	vpcompressd zmm1{k1}, zmm1
	popcnt eax, eax
	bzhi rax, r8, rax
	kmovq k1, rax
	vmovdqu32 zmmword ptr [rdi + r11*4]{k1}, zmm1
.L0_173:
	vmovdqu32 zmm1, zmmword ptr [rsi + rcx*4 + 128]
	vpcmpnled k1, zmm1, zmm0
	kmovw eax, k1
	xor r11d, r11d
	popcnt r11d, eax
	add r11, r10
	test ax, ax
	je .L0_235
	vpcompressd zmm1{k1}, zmm1
	popcnt eax, eax
	bzhi rax, r8, rax
	kmovq k1, rax
	vmovdqu32 zmmword ptr [rdi + r10*4]{k1}, zmm1
.L0_235:
	vmovdqu32 zmm1, zmmword ptr [rsi + rcx*4 + 192]
	vpcmpnled k1, zmm1, zmm0
	kmovw r10d, k1
	xor eax, eax
	popcnt eax, r10d
	add rax, r11
	test r10w, r10w
	je .L0_298
	vpcompressd zmm1{k1}, zmm1
	popcnt r10d, r10d
	bzhi r10, r8, r10
	kmovq k1, r10
	vmovdqu32 zmmword ptr [rdi + r11*4]{k1}, zmm1
.L0_298:
	add rcx, 64
	cmp rcx, r9
	jbe .L0_48
.L0_311:
	cmp rcx, rdx
	je .L0_430
	mov r8d, 65535
	vpxor xmm0, xmm0, xmm0
	mov r9, -1
	jmp .L0_339
	.p2align 4
.L0_336:
	mov rax, r11
.L0_339:
	mov r10, rdx
	sub r10, rcx
	bzhi r10d, r8d, r10d
	kmovd k1, r10d
	vmovdqu32 zmm1{k1}{z}, zmmword ptr [rsi + rcx*4]
	vpcmpnled k1{k1}, zmm1, zmm0
	kmovw r10d, k1
	xor r11d, r11d
	popcnt r11d, r10d
	add r11, rax
	test r10w, r10w
	je .L0_418
	vpcompressd zmm1{k1}, zmm1
	popcnt r10d, r10d
	bzhi r10, r9, r10
	kmovq k1, r10
	vmovdqu32 zmmword ptr [rdi + rax*4]{k1}, zmm1
.L0_418:
	add rcx, 16
	cmp rcx, rdx
	jb .L0_336
	mov rax, r11
.L0_430:
	vzeroupper
	ret
	.cfi_endproc
	.size compress, . - compress

	.section .note.GNU-stack,"",@progbits
