	.intel_syntax noprefix

	.text
	.p2align 6
	.globl guarded_divide
	.type guarded_divide, STT_FUNC
guarded_divide:
	.cfi_startproc
	test rcx, rcx
	jle .L0_356
	xor eax, eax
	cmp rcx, 16
	jb .L0_192
	vpxor xmm0, xmm0, xmm0
	vpbroadcastd zmm1, dword ptr [rip + .L0_pool+0]
	lea r8, [rcx - 16]
	xor eax, eax
	.p2align 6
.L0_64:
	vmovdqu32 zmm2, zmmword ptr [rdx + rax*4]
	vpcmpnled k1, zmm2, zmm0
	vmovdqu32 zmm3{k1}{z}, zmmword ptr [rsi + rax*4]
	vpxor xmm4, xmm4, xmm4
	kortestw k1, k1
	je .L0_170
	vpblendmd zmm2{k1}, zmm1, zmm2
	vcvtdq2pd zmm4, ymm3
	vextracti64x4 ymm3, zmm3, 1
	vcvtdq2pd zmm3, ymm3
	vcvtdq2pd zmm5, ymm2
	vextracti64x4 ymm2, zmm2, 1
	vcvtdq2pd zmm2, ymm2
	vdivpd zmm4, zmm4, zmm5
	vdivpd zmm2, zmm3, zmm2
	vcvttpd2dq ymm3, zmm4
	vcvttpd2dq ymm2, zmm2
	vinserti64x4 zmm4, zmm3, ymm2, 1
.L0_170:
	vmovdqu32 zmm2{k1}{z}, zmm4
	vmovdqu32 zmmword ptr [rdi + rax*4], zmm2
	add rax, 16
	cmp rax, r8
	jbe .L0_64
.L0_192:
	cmp rax, rcx
	je .L0_356
	sub rcx, rax
	mov r8d, 65535
	bzhi ecx, r8d, ecx
	kmovd k1, ecx
	vmovdqu32 zmm0{k1}{z}, zmmword ptr [rdx + rax*4]
	vpxor xmm1, xmm1, xmm1
	vpcmpnled k2, zmm0, zmm1
	kandw k3, k1, k2
	vmovdqu32 zmm1{k3}{z}, zmmword ptr [rsi + rax*4]
	vpxor xmm2, xmm2, xmm2
	kortestw k3, k3
	je .L0_343
	vpbroadcastd zmm2, dword ptr [rip + .L0_pool+0]
	vpblendmd zmm0{k3}, zmm2, zmm0
	vcvtdq2pd zmm2, ymm1
	vextracti64x4 ymm1, zmm1, 1
	vcvtdq2pd zmm1, ymm1
	vcvtdq2pd zmm3, ymm0
	vextracti64x4 ymm0, zmm0, 1
	vcvtdq2pd zmm0, ymm0
	vdivpd zmm2, zmm2, zmm3
	vdivpd zmm0, zmm1, zmm0
	vcvttpd2dq ymm1, zmm2
	vcvttpd2dq ymm0, zmm0
	vinserti64x4 zmm2, zmm1, ymm0, 1
.L0_343:
	vmovdqu32 zmm0{k2}{z}, zmm2
	vmovdqu32 zmmword ptr [rdi + rax*4]{k1}, zmm0
.L0_356:
	vzeroupper
	ret
	.cfi_endproc
	.size guarded_divide, . - guarded_divide
	.section .rodata
	.p2align 6
.L0_pool:
	.byte 1,0,0,0

	.section .note.GNU-stack,"",@progbits
