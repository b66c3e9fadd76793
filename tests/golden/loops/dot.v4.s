	.intel_syntax noprefix

	.text
	.p2align 6
	.globl dot
	.type dot, STT_FUNC
dot:
	.cfi_startproc
	vpxor xmm0, xmm0, xmm0
	test rdx, rdx
	jle .L0_285
	vmovups zmm0, zmmword ptr [rip + .L0_pool+0]
	xor eax, eax
	cmp rdx, 64
	jb .L0_185
	lea rcx, [rdx - 64]
	xor eax, eax
	vmovups zmm0, zmmword ptr [rip + .L0_pool+0]
	vpbroadcastd zmm1, dword ptr [rip + .L0_pool+64]
	vpbroadcastd zmm2, dword ptr [rip + .L0_pool+64]
	vpbroadcastd zmm3, dword ptr [rip + .L0_pool+64]
	.p2align 5
.L0_96:
	vmovups zmm4, zmmword ptr [rsi + rax*4]
	vfmadd231ps zmm0, zmm4, zmmword ptr [rdi + rax*4]
	vmovups zmm4, zmmword ptr [rsi + rax*4 + 64]
	vfmadd231ps zmm1, zmm4, zmmword ptr [rdi + rax*4 + 64]
	vmovups zmm4, zmmword ptr [rsi + rax*4 + 128]
	vfmadd231ps zmm2, zmm4, zmmword ptr [rdi + rax*4 + 128]
	vmovups zmm4, zmmword ptr [rsi + rax*4 + 192]
	vfmadd231ps zmm3, zmm4, zmmword ptr [rdi + rax*4 + 192]
	add rax, 64
	cmp rax, rcx
	jbe .L0_96
	vaddps zmm0, zmm0, zmm1
	vaddps zmm1, zmm2, zmm3
	vaddps zmm0, zmm0, zmm1
.L0_185:
	cmp rax, rdx
	je .L0_247
	mov ecx, 65535
	.p2align 4
.L0_208:
	mov r8, rdx
	sub r8, rax
	bzhi r8d, ecx, r8d
	kmovd k1, r8d
	vmovdqu32 zmm1{k1}{z}, zmmword ptr [rdi + rax*4]
	vfmadd231ps zmm0{k1}, zmm1, zmmword ptr [rsi + rax*4]
	add rax, 16
	cmp rax, rdx
	jb .L0_208
.L0_247:
	vextractf64x4 ymm1, zmm0, 1
	vaddps ymm0, ymm0, ymm1
	vextractf128 xmm1, ymm0, 1
	vaddps xmm0, xmm0, xmm1
	vpshufd xmm1, xmm0, 254  # xmm1 = xmm0[2,3,3,3]
	vaddps xmm0, xmm0, xmm1
	vmovshdup xmm1, xmm0  # xmm1 = xmm0[1,1,3,3]
	vaddps xmm0, xmm0, xmm1
.L0_285:
	vzeroupper
	ret
	.cfi_endproc
	.size dot, . - dot
	.section .rodata
	.p2align 6
.L0_pool:
	.byte 0,0,0,0,0,0,0,128,0,0,0,128,0,0,0,128
	.byte 0,0,0,128,0,0,0,128,0,0,0,128,0,0,0,128
	.byte 0,0,0,128,0,0,0,128,0,0,0,128,0,0,0,128
	.byte 0,0,0,128,0,0,0,128,0,0,0,128,0,0,0,128
	.byte 0,0,0,128

	.section .note.GNU-stack,"",@progbits
