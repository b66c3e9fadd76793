; Written by tests/kinds/regenerate, from source with the Adler-32 checksum 84ada988.
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

define void @bin_that_depends_on_a_bin(ptr noalias noundef nonnull align 1 captures(none) %bins, ptr noalias noundef nonnull readonly align 1 captures(none) %a, i64 noundef %n) unnamed_addr #0 {
start:
  %_92.not = icmp eq i64 %n, 0
  br i1 %_92.not, label %bb3, label %bb2

bb3:
  ret void

bb2:
  %iter.sroa.0.03 = phi i64 [ %0, %bb2 ], [ 0, %start ]
  %0 = add nuw i64 %iter.sroa.0.03, 1
  %_13 = getelementptr inbounds i8, ptr %a, i64 %iter.sroa.0.03
  %_8 = load i8, ptr %_13, align 1, !noundef !3
  %_23 = zext i8 %_8 to i64
  %_19 = getelementptr inbounds nuw i8, ptr %bins, i64 %_23
  %_7 = load i8, ptr %_19, align 1, !noundef !3
  %bin = and i8 %_7, 7
  %_29 = zext nneg i8 %bin to i64
  %_25 = getelementptr inbounds nuw i8, ptr %bins, i64 %_29
  %1 = load i8, ptr %_25, align 1, !noundef !3
  %2 = add i8 %1, 1
  store i8 %2, ptr %_25, align 1
  %exitcond.not = icmp eq i64 %0, %n
  br i1 %exitcond.not, label %bb3, label %bb2
}

define void @grouped_float_sums(ptr noalias noundef nonnull align 8 captures(none) %sums, ptr noalias noundef nonnull readonly align 4 captures(none) %group, ptr noalias noundef nonnull readonly align 8 captures(none) %a, ptr noalias noundef nonnull readonly align 8 captures(none) %b, i32 noundef %n) unnamed_addr #0 {
start:
  %_143 = icmp sgt i32 %n, 0
  br i1 %_143, label %bb2.preheader, label %bb3

bb2.preheader:
  %wide.trip.count = zext nneg i32 %n to i64
  br label %bb2

bb3:
  ret void

bb2:
  %indvars.iv = phi i64 [ 0, %bb2.preheader ], [ %indvars.iv.next, %bb2 ]
  %indvars.iv.next = add nuw nsw i64 %indvars.iv, 1
  %_21 = getelementptr inbounds nuw double, ptr %a, i64 %indvars.iv
  %_11 = load double, ptr %_21, align 8, !noundef !3
  %0 = tail call double @llvm.fabs.f64(double %_11)
  %1 = tail call double @llvm.sqrt.f64(double %0)
  %_27 = getelementptr inbounds nuw double, ptr %b, i64 %indvars.iv
  %_12 = load double, ptr %_27, align 8, !noundef !3
  %_8 = fdiv double %1, %_12
  %_32 = getelementptr inbounds nuw i32, ptr %group, i64 %indvars.iv
  %_13 = load i32, ptr %_32, align 4, !noundef !3
  %_41 = sext i32 %_13 to i64
  %_37 = getelementptr inbounds double, ptr %sums, i64 %_41
  %2 = load double, ptr %_37, align 8, !noundef !3
  %3 = fadd double %2, %_8
  store double %3, ptr %_37, align 8
  %exitcond.not = icmp eq i64 %indvars.iv.next, %wide.trip.count
  br i1 %exitcond.not, label %bb3, label %bb2
}

define void @grouped_maximum(ptr noalias noundef nonnull align 4 captures(none) %highs, ptr noalias noundef nonnull readonly align 1 captures(none) %group, ptr noalias noundef nonnull readonly align 4 captures(none) %a, i64 noundef %n) unnamed_addr #0 personality ptr @rust_eh_personality {
start:
  %_132.not = icmp eq i64 %n, 0
  br i1 %_132.not, label %bb4, label %bb3

bb4:
  ret void

bb3:
  %iter.sroa.0.03 = phi i64 [ %0, %bb3 ], [ 0, %start ]
  %0 = add nuw i64 %iter.sroa.0.03, 1
  %_17 = getelementptr inbounds i8, ptr %group, i64 %iter.sroa.0.03
  %_9 = load i8, ptr %_17, align 1, !noundef !3
  %_27 = zext i8 %_9 to i64
  %_23 = getelementptr inbounds nuw i32, ptr %highs, i64 %_27
  %_8 = load i32, ptr %_23, align 4, !noundef !3
  %_29 = getelementptr inbounds i32, ptr %a, i64 %iter.sroa.0.03
  %_11 = load i32, ptr %_29, align 4, !noundef !3
  %_10 = mul i32 %_11, 7
  %..i = tail call noundef i32 @llvm.smax.i32(i32 %_10, i32 %_8)
  store i32 %..i, ptr %_23, align 4
  %exitcond.not = icmp eq i64 %0, %n
  br i1 %exitcond.not, label %bb4, label %bb3
}

define noundef i32 @guarded_with_a_count(ptr noalias noundef nonnull align 8 captures(none) %bins, ptr noalias noundef nonnull readonly align 4 captures(none) %a, i64 noundef %n) unnamed_addr #0 {
start:
  %_113.not = icmp eq i64 %n, 0
  br i1 %_113.not, label %bb6, label %bb5

bb6:
  %outside.sroa.0.0.lcssa = phi i32 [ 0, %start ], [ %outside.sroa.0.1, %bb4 ]
  ret i32 %outside.sroa.0.0.lcssa

bb5:
  %outside.sroa.0.05 = phi i32 [ %outside.sroa.0.1, %bb4 ], [ 0, %start ]
  %iter.sroa.0.04 = phi i64 [ %0, %bb4 ], [ 0, %start ]
  %0 = add nuw i64 %iter.sroa.0.04, 1
  %_15 = getelementptr inbounds i32, ptr %a, i64 %iter.sroa.0.04
  %_7 = load i32, ptr %_15, align 4, !noundef !3
  %_6 = icmp sgt i32 %_7, -1
  br i1 %_6, label %bb2, label %bb3

bb3:
  %1 = add i32 %outside.sroa.0.05, 1
  br label %bb4

bb2:
  %_8 = udiv i32 %_7, 10
  %_30 = zext nneg i32 %_8 to i64
  %_26 = getelementptr inbounds nuw i64, ptr %bins, i64 %_30
  %2 = load i64, ptr %_26, align 8, !noundef !3
  %3 = add i64 %2, 1
  store i64 %3, ptr %_26, align 8
  br label %bb4

bb4:
  %outside.sroa.0.1 = phi i32 [ %outside.sroa.0.05, %bb2 ], [ %1, %bb3 ]
  %exitcond.not = icmp eq i64 %0, %n
  br i1 %exitcond.not, label %bb6, label %bb5
}

define void @hashed_from_the_end(ptr noalias noundef nonnull align 2 captures(none) %counts, ptr noalias noundef nonnull readonly align 4 captures(none) %key, i64 noundef %0) unnamed_addr #0 {
start:
  %_18.not4 = icmp eq i64 %0, 0
  br i1 %_18.not4, label %bb3, label %bb2

bb3:
  ret void

bb2:
  %n.sroa.0.05 = phi i64 [ %_19, %bb2 ], [ %0, %start ]
  %_19 = add i64 %n.sroa.0.05, -1
  %_22 = getelementptr inbounds i32, ptr %key, i64 %_19
  %_8 = load i32, ptr %_22, align 4, !noundef !3
  %_9 = lshr i32 %_8, 15
  %_7 = xor i32 %_9, %_8
  %hash = mul i32 %_7, 739982445
  %_13 = lshr i32 %hash, 12
  %_12 = xor i32 %_13, %hash
  %hash1 = mul i32 %_12, 695872825
  %_17 = lshr i32 %hash1, 15
  %_16 = xor i32 %_17, %hash1
  %_15 = mul i32 %_16, -2048144789
  %_14 = lshr i32 %_15, 27
  %_37 = zext nneg i32 %_14 to i64
  %_33 = getelementptr inbounds nuw i16, ptr %counts, i64 %_37
  %1 = load i16, ptr %_33, align 2, !noundef !3
  %2 = add i16 %1, -1
  store i16 %2, ptr %_33, align 2
  %_18.not = icmp eq i64 %_19, 0
  br i1 %_18.not, label %bb3, label %bb2
}

define void @ranks_within_groups(ptr noalias noundef nonnull writeonly align 4 captures(none) %rank, ptr noalias noundef nonnull align 4 captures(none) %next, ptr noalias noundef nonnull readonly align 2 captures(none) %group, i64 noundef %n) unnamed_addr #0 {
start:
  %_102.not = icmp eq i64 %n, 0
  br i1 %_102.not, label %bb3, label %bb2

bb3:
  ret void

bb2:
  %iter.sroa.0.03 = phi i64 [ %0, %bb2 ], [ 0, %start ]
  %0 = add nuw i64 %iter.sroa.0.03, 1
  %_14 = getelementptr inbounds i16, ptr %group, i64 %iter.sroa.0.03
  %_8 = load i16, ptr %_14, align 2, !noundef !3
  %_24 = zext i16 %_8 to i64
  %_20 = getelementptr inbounds nuw i32, ptr %next, i64 %_24
  %_7 = load i32, ptr %_20, align 4, !noundef !3
  %_26 = getelementptr inbounds i32, ptr %rank, i64 %iter.sroa.0.03
  store i32 %_7, ptr %_26, align 4
  %1 = add i32 %_7, 1
  store i32 %1, ptr %_20, align 4
  %exitcond.not = icmp eq i64 %0, %n
  br i1 %exitcond.not, label %bb3, label %bb2
}

define void @roots(ptr noalias noundef nonnull align 4 captures(none) %bins, ptr noalias noundef nonnull readonly align 4 captures(none) %a, i64 noundef %n) unnamed_addr #0 {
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
  %1 = tail call float @llvm.sqrt.f32(float %_9)
  %_7 = fmul float %1, 6.300000e+01
  %_6 = tail call i8 @llvm.fptoui.sat.i8.f32(float %_7)
  %_24 = zext i8 %_6 to i64
  %_20 = getelementptr inbounds nuw i32, ptr %bins, i64 %_24
  %2 = load i32, ptr %_20, align 4, !noundef !3
  %3 = add i32 %2, 1
  store i32 %3, ptr %_20, align 4
  %exitcond.not = icmp eq i64 %0, %n
  br i1 %exitcond.not, label %bb3, label %bb2
}

declare noundef range(i32 0, 10) i32 @rust_eh_personality(i32 noundef, i32 noundef, i64 noundef, ptr noundef, ptr noundef) unnamed_addr #1

declare double @llvm.fabs.f64(double) #2

declare double @llvm.sqrt.f64(double) #2

declare float @llvm.sqrt.f32(float) #2

declare i8 @llvm.fptoui.sat.i8.f32(float) #2

declare i32 @llvm.smax.i32(i32, i32) #3

attributes #0 = { nofree norecurse nosync nounwind nonlazybind memory(argmem: readwrite) uwtable "probe-stack"="inline-asm" "target-cpu"="x86-64" }
attributes #1 = { nounwind nonlazybind uwtable "probe-stack"="inline-asm" "target-cpu"="x86-64" }
attributes #2 = { mustprogress nocallback nocreateundeforpoison nofree nosync nounwind speculatable willreturn memory(none) }
attributes #3 = { nocallback nocreateundeforpoison nofree nosync nounwind speculatable willreturn memory(none) }

!llvm.module.flags = !{!0, !1}
!llvm.ident = !{!2}

!0 = !{i32 8, !"PIC Level", i32 2}
!1 = !{i32 2, !"RtLibUseGOT", i32 1}
!2 = !{!"rustc version 1.95.0 (59807616e 2026-04-14)"}
!3 = !{}
