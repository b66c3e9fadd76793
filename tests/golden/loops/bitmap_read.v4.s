	.intel_syntax noprefix

	.text
	.p2align 6
	.globl bitmap_read
	.type bitmap_read, STT_FUNC
bitmap_read:
	.cfi_startproc
	xor eax, eax
	test rdx, rdx
	jle .L0_609
	cmp rdx, 1
	jae .L0_111
	mov ecx, 1
	xor r8d, r8d
	xor eax, eax
	.p2align 6
.L0_64:
	mov r9, r8
	shr r9, 3
	movzx r9d, byte ptr [rsi + r9]
	mov r10d, r8d
	and r10d, 7
	shlx r10d, ecx, r10d
	test r10d, r9d
	je .L0_97
	add eax, dword ptr [rdi + r8*4]
.L0_97:
	add r8, 1
	cmp r8, rdx
	jne .L0_64
	jmp .L0_609
.L0_111:
	vpxor xmm0, xmm0, xmm0
	vpxor xmm1, xmm1, xmm1
	vpxor xmm2, xmm2, xmm2
	vpxor xmm3, xmm3, xmm3
	xor eax, eax
	cmp rdx, 128
	jb .L0_357
	lea rcx, [rdx - 128]
	xor eax, eax
	vpxor xmm0, xmm0, xmm0
	vpxor xmm1, xmm1, xmm1
	vpxor xmm2, xmm2, xmm2
	vpxor xmm3, xmm3, xmm3
	vpxor xmm4, xmm4, xmm4
	vpxor xmm5, xmm5, xmm5
	vpxor xmm6, xmm6, xmm6
	vpxor xmm7, xmm7, xmm7
	.p2align 6
.L0_192:
	mov r8, rax
	shr r8, 3
	mov r9, qword ptr [rsi + r8]
	kmovq k1, r9
	kshiftrq k2, k1, 16
	kshiftrq k3, k1, 32
	kshiftrq k4, k1, 48
	vpaddd zmm0{k1}, zmm0, zmmword ptr [rdi + rax*4]
	vpaddd zmm1{k2}, zmm1, zmmword ptr [rdi + rax*4 + 64]
	vpaddd zmm2{k3}, zmm2, zmmword ptr [rdi + rax*4 + 128]
	vpaddd zmm3{k4}, zmm3, zmmword ptr [rdi + rax*4 + 192]
	mov r8, qword ptr [rsi + r8 + 8]
	kmovq k1, r8
	kshiftrq k2, k1, 16
	kshiftrq k3, k1, 32
	kshiftrq k4, k1, 48
	vpaddd zmm4{k1}, zmm4, zmmword ptr [rdi + rax*4 + 256]
	vpaddd zmm5{k2}, zmm5, zmmword ptr [rdi + rax*4 + 320]
	vpaddd zmm6{k3}, zmm6, zmmword ptr [rdi + rax*4 + 384]
	vpaddd zmm7{k4}, zmm7, zmmword ptr [rdi + rax*4 + 448]
	add rax, 128
	cmp rax, rcx
	jbe .L0_192
	vpaddd zmm0, zmm0, zmm4
	vpaddd zmm1, zmm1, zmm5
	vpaddd zmm2, zmm2, zmm6
	vpaddd zmm3, zmm3, zmm7
.L0_357:
	cmp rax, rdx
	je .L0_548
	mov rcx, -1
	vpxor xmm4, xmm4, xmm4
	kmovq k1, qword ptr [rip + .L0_pool+0]
	.p2align 4
.L0_400:
	mov r8, rax
	shr r8, 3
	mov r9, rdx
	sub r9, rax
	bzhi r9, rcx, r9
	vmovq xmm5, r9
	vpcmpneqb k2{k1}, xmm5, xmm4
	vmovdqu8 xmm5{k2}{z}, xmmword ptr [rsi + r8]
	vmovq r8, xmm5
	kmovq k0, r9
	kmovq k2, r8
	kandw k3, k0, k2
	vpaddd zmm0{k3}, zmm0, zmmword ptr [rdi + rax*4]
	kshiftrq k3, k0, 16
	kshiftrq k4, k2, 16
	kandw k3, k3, k4
	vpaddd zmm1{k3}, zmm1, zmmword ptr [rdi + rax*4 + 64]
	kshiftrq k3, k0, 32
	kshiftrq k4, k2, 32
	kandw k3, k3, k4
	vpaddd zmm2{k3}, zmm2, zmmword ptr [rdi + rax*4 + 128]
	kshiftrq k0, k0, 48
	kshiftrq k2, k2, 48
	kandw k2, k0, k2
	vpaddd zmm3{k2}, zmm3, zmmword ptr [rdi + rax*4 + 192]
	add rax, 64
	cmp rax, rdx
	jb .L0_400
.L0_548:
	vpaddd zmm0, zmm0, zmm2
	vpaddd zmm1, zmm1, zmm3
	vpaddd zmm0, zmm0, zmm1
	vextracti64x4 ymm1, zmm0, 1
	vpaddd ymm0, ymm0, ymm1
	vextracti128 xmm1, ymm0, 1
	vpaddd xmm0, xmm0, xmm1
	vpshufd xmm1, xmm0, 254  # xmm1 = xmm0[2,3,3,3]
	vpaddd xmm0, xmm0, xmm1
	vpshufd xmm1, xmm0, 249  # xmm1 = xmm0[1,2,3,3]
	vpaddd xmm0, xmm0, xmm1
	vmovd eax, xmm0
.L0_609:
	vzeroupper
	ret
	.cfi_endproc
	.size bitmap_read, . - bitmap_read
	.section .rodata
	.p2align 6
.L0_pool:
	.byte 255,0,0,0,0,0,0,0

	.section .note.GNU-stack,"",@progbits
