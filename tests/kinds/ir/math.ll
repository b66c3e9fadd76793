; Written by tests/kinds/regenerate, from source with the Adler-32 checksum 56d2df52.
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

define void @gamma_of_bytes(ptr noalias noundef nonnull writeonly align 4 captures(none) %out, ptr noalias noundef nonnull readonly align 1 captures(none) %pixel, i32 noundef %n) unnamed_addr #0 {
start:
  %_102.not = icmp eq i32 %n, 0
  br i1 %_102.not, label %bb3, label %bb2.preheader

bb2.preheader:
  %wide.trip.count = zext i32 %n to i64
  br label %bb2

bb3:
  ret void

bb2:
  %indvars.iv = phi i64 [ 0, %bb2.preheader ], [ %indvars.iv.next, %bb2 ]
  %indvars.iv.next = add nuw nsw i64 %indvars.iv, 1
  %_14 = getelementptr inbounds nuw i8, ptr %pixel, i64 %indvars.iv
  %_9 = load i8, ptr %_14, align 1, !noundef !3
  %_8 = uitofp i8 %_9 to float
  %_7 = fdiv float %_8, 2.550000e+02
  %0 = tail call float @llvm.pow.f32(float %_7, float 0x40019999A0000000)
  %_20 = getelementptr inbounds nuw float, ptr %out, i64 %indvars.iv
  store float %0, ptr %_20, align 4
  %exitcond.not = icmp eq i64 %indvars.iv.next, %wide.trip.count
  br i1 %exitcond.not, label %bb3, label %bb2
}

define void @guarded_logarithm(ptr noalias noundef nonnull align 8 captures(none) %a, i32 noundef %n) unnamed_addr #0 {
start:
  %_92 = icmp sgt i32 %n, 0
  br i1 %_92, label %bb5.preheader, label %bb6

bb5.preheader:
  %wide.trip.count = zext nneg i32 %n to i64
  br label %bb5

bb6:
  ret void

bb5:
  %indvars.iv = phi i64 [ 0, %bb5.preheader ], [ %indvars.iv.next, %bb4 ]
  %indvars.iv.next = add nuw nsw i64 %indvars.iv, 1
  %_16 = getelementptr inbounds nuw double, ptr %a, i64 %indvars.iv
  %_6 = load double, ptr %_16, align 8, !noundef !3
  %_5 = fcmp ogt double %_6, 0.000000e+00
  br i1 %_5, label %bb2, label %bb4

bb2:
  %0 = tail call double @llvm.log.f64(double %_6)
  store double %0, ptr %_16, align 8
  br label %bb4

bb4:
  %exitcond.not = icmp eq i64 %indvars.iv.next, %wide.trip.count
  br i1 %exitcond.not, label %bb6, label %bb5
}

define void @octaves_by_pointer(ptr noalias noundef nonnull align 8 captures(address) %a, i64 noundef %n) unnamed_addr #0 {
start:
  %0 = getelementptr double, ptr %a, i64 %n
  %_184 = icmp ult ptr %a, %0
  br i1 %_184, label %bb2, label %bb3

bb3:
  ret void

bb2:
  %at.sroa.0.05 = phi ptr [ %2, %bb2 ], [ %a, %start ]
  %_5 = load double, ptr %at.sroa.0.05, align 8, !noundef !3
  %1 = tail call double @llvm.exp2.f64(double %_5)
  store double %1, ptr %at.sroa.0.05, align 8
  %2 = getelementptr i8, ptr %at.sroa.0.05, i64 8
  %_18 = icmp ult ptr %2, %0
  br i1 %_18, label %bb2, label %bb3
}

define void @polar_from_the_end(ptr noalias noundef nonnull writeonly align 4 captures(none) %x, ptr noalias noundef nonnull writeonly align 4 captures(none) %y, ptr noalias noundef nonnull readonly align 4 captures(none) %angle, i64 noundef %0) unnamed_addr #0 {
start:
  %_11.not4 = icmp eq i64 %0, 0
  br i1 %_11.not4, label %bb3, label %bb2

bb3:
  ret void

bb2:
  %n.sroa.0.05 = phi i64 [ %_12, %bb2 ], [ %0, %start ]
  %_12 = add i64 %n.sroa.0.05, -1
  %_15 = getelementptr inbounds float, ptr %angle, i64 %_12
  %_8 = load float, ptr %_15, align 4, !noundef !3
  %1 = tail call float @llvm.cos.f32(float %_8)
  %_21 = getelementptr inbounds float, ptr %x, i64 %_12
  %2 = fmul float %1, 2.000000e+00
  store float %2, ptr %_21, align 4
  %3 = tail call float @llvm.sin.f32(float %_8)
  %_31 = getelementptr inbounds float, ptr %y, i64 %_12
  %4 = fmul float %3, 2.000000e+00
  store float %4, ptr %_31, align 4
  %_11.not = icmp eq i64 %_12, 0
  br i1 %_11.not, label %bb3, label %bb2
}

define void @remainder(ptr noalias noundef nonnull writeonly align 8 captures(none) %out, ptr noalias noundef nonnull readonly align 8 captures(none) %a, ptr noalias noundef nonnull readonly align 8 captures(none) %b, i64 noundef %n) unnamed_addr #0 {
start:
  %_92.not = icmp eq i64 %n, 0
  br i1 %_92.not, label %bb3, label %bb2

bb3:
  ret void

bb2:
  %iter.sroa.0.03 = phi i64 [ %0, %bb2 ], [ 0, %start ]
  %0 = add nuw i64 %iter.sroa.0.03, 1
  %_13 = getelementptr inbounds double, ptr %a, i64 %iter.sroa.0.03
  %_7 = load double, ptr %_13, align 8, !noundef !3
  %_19 = getelementptr inbounds double, ptr %b, i64 %iter.sroa.0.03
  %_8 = load double, ptr %_19, align 8, !noundef !3
  %_24 = getelementptr inbounds double, ptr %out, i64 %iter.sroa.0.03
  %1 = frem double %_7, %_8
  store double %1, ptr %_24, align 8
  %exitcond.not = icmp eq i64 %0, %n
  br i1 %exitcond.not, label %bb3, label %bb2
}

define void @sigmoid(ptr noalias noundef nonnull writeonly align 4 captures(none) %out, ptr noalias noundef nonnull readonly align 4 captures(none) %a, i64 noundef %n) unnamed_addr #0 {
start:
  %_102.not = icmp eq i64 %n, 0
  br i1 %_102.not, label %bb3, label %bb2

bb3:
  ret void

bb2:
  %iter.sroa.0.03 = phi i64 [ %0, %bb2 ], [ 0, %start ]
  %0 = add nuw i64 %iter.sroa.0.03, 1
  %_14 = getelementptr inbounds float, ptr %a, i64 %iter.sroa.0.03
  %_9 = load float, ptr %_14, align 4, !noundef !3
  %_8 = fneg float %_9
  %1 = tail call float @llvm.exp.f32(float %_8)
  %_6 = fadd float %1, 1.000000e+00
  %_20 = getelementptr inbounds float, ptr %out, i64 %iter.sroa.0.03
  %2 = fdiv float 1.000000e+00, %_6
  store float %2, ptr %_20, align 4
  %exitcond.not = icmp eq i64 %0, %n
  br i1 %exitcond.not, label %bb3, label %bb2
}

declare float @llvm.pow.f32(float, float) #1

declare double @llvm.log.f64(double) #1

declare double @llvm.exp2.f64(double) #1

declare float @llvm.cos.f32(float) #1

declare float @llvm.sin.f32(float) #1

declare float @llvm.exp.f32(float) #1

attributes #0 = { nofree norecurse nosync nounwind nonlazybind memory(argmem: readwrite) uwtable "probe-stack"="inline-asm" "target-cpu"="x86-64" }
attributes #1 = { mustprogress nocallback nocreateundeforpoison nofree nosync nounwind speculatable willreturn memory(none) }

!llvm.module.flags = !{!0, !1}
!llvm.ident = !{!2}

!0 = !{i32 8, !"PIC Level", i32 2}
!1 = !{i32 2, !"RtLibUseGOT", i32 1}
!2 = !{!"rustc version 1.95.0 (59807616e 2026-04-14)"}
!3 = !{}
