	.intel_syntax noprefix

	.text
	.p2align 6
	.globl compress
	.type compress, STT_FUNC
compress:
	.cfi_startproc
	xor eax, eax
	test rdx, rdx
	jle .L0_478
	xor eax, eax
	xor ecx, ecx
	cmp rdx, 64
	jb .L0_340
	vpxor xmm0, xmm0, xmm0
	mov r8, -1
	mov r9, rdx
	and r9, -64
	xor ecx, ecx
	xor r10d, r10d
	jmp .L0_67
	.p2align 6
.L0_64:
	mov r10, rax
.L0_67:
	vmovdqu32 zmm1, zmmword ptr [rsi + rcx*4]
	vpcmpnled k1, zmm1, zmm0
	kmovw r11d, k1
	xor eax, eax
	popcnt eax, r11d
	add rax, r10
	test r11w, r11w
	je .L0_129
	vpcompressd zmm1{k1}, zmm1
	popcnt r11d, r11d
	bzhi r11, r8, r11
	kmovq k1, r11
	vmovdqu32 zmmword ptr [rdi + r10*4]{k1}, zmm1
.L0_129:
	mov r10, rax
	vmovdqu32 zmm1, zmmword ptr [rsi + rcx*4 + 64]
	vpcmpnled k1, zmm1, zmm0
	kmovw r11d, k1
	xor eax, eax
	popcnt eax, r11d
	add rax, r10
	test r11w, r11w
	je .L0_195
	vpcompressd zmm1{k1}, zmm1
	popcnt r11d, r11d
	bzhi r11, r8, r11
	kmovq k1, r11
	vmovdqu32 zmmword ptr [rdi + r10*4]{k1}, zmm1
.L0_195:
	mov r10, rax
	vmovdqu32 zmm1, zmmword ptr [rsi + rcx*4 + 128]
	vpcmpnled k1, zmm1, zmm0
	kmovw r11d, k1
	xor eax, eax
	popcnt eax, r11d
	add rax, r10
	test r11w, r11w
	je .L0_261
	vpcompressd zmm1{k1}, zmm1
	popcnt r11d, r11d
	bzhi r11, r8, r11
	kmovq k1, r11
	vmovdqu32 zmmword ptr [rdi + r10*4]{k1}, zmm1
.L0_261:
	mov r10, rax
	vmovdqu32 zmm1, zmmword ptr [rsi + rcx*4 + 192]
	vpcmpnled k1, zmm1, zmm0
	kmovw r11d, k1
	xor eax, eax
	popcnt eax, r11d
	add rax, r10
	test r11w, r11w
	je .L0_327
	vpcompressd zmm1{k1}, zmm1
	popcnt r11d, r11d
	bzhi r11, r8, r11
	kmovq k1, r11
	vmovdqu32 zmmword ptr [rdi + r10*4]{k1}, zmm1
.L0_327:
	add rcx, 64
	cmp rcx, r9
	jb .L0_64
.L0_340:
	cmp rcx, rdx
	je .L0_478
	mov r8d, 65535
	vpxor xmm0, xmm0, xmm0
	mov r9, -1
	jmp .L0_387
	.p2align 6
.L0_384:
	mov rax, r11
.L0_387:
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
	je .L0_466
	vpcompressd zmm1{k1}, zmm1
	popcnt r10d, r10d
	bzhi r10, r9, r10
	kmovq k1, r10
	vmovdqu32 zmmword ptr [rdi + rax*4]{k1}, zmm1
.L0_466:
	add rcx, 16
	cmp rcx, rdx
	jb .L0_384
	mov rax, r11
.L0_478:
	vzeroupper
	ret
	.cfi_endproc
	.size compress, . - compress

	.section .note.GNU-stack,"",@progbits
