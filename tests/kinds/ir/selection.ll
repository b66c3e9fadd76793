; Written by tests/kinds/regenerate, from source with the Adler-32 checksum a4a8d5b5.
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

define noundef i64 @better_by_a_margin(ptr noalias noundef nonnull readonly align 4 captures(none) %a, i64 noundef %n) unnamed_addr #0 {
start:
  %_103.not = icmp eq i64 %n, 0
  br i1 %_103.not, label %bb6, label %bb5

bb6:
  %at.sroa.0.0.lcssa = phi i64 [ 0, %start ], [ %spec.select2, %bb5 ]
  ret i64 %at.sroa.0.0.lcssa

bb5:
  %at.sroa.0.06 = phi i64 [ %spec.select2, %bb5 ], [ 0, %start ]
  %iter.sroa.0.05 = phi i64 [ %0, %bb5 ], [ 0, %start ]
  %high.sroa.0.04 = phi i32 [ %spec.select, %bb5 ], [ 0, %start ]
  %0 = add nuw i64 %iter.sroa.0.05, 1
  %_14 = getelementptr inbounds i32, ptr %a, i64 %iter.sroa.0.05
  %_6 = load i32, ptr %_14, align 4, !noundef !3
  %_7 = add i32 %high.sroa.0.04, 5
  %_5 = icmp sgt i32 %_6, %_7
  %spec.select = select i1 %_5, i32 %_6, i32 %high.sroa.0.04
  %spec.select2 = select i1 %_5, i64 %iter.sroa.0.05, i64 %at.sroa.0.06
  %exitcond.not = icmp eq i64 %0, %n
  br i1 %exitcond.not, label %bb6, label %bb5
}

define noundef i64 @cheapest_valid_item(ptr noalias noundef nonnull readonly align 8 captures(none) %price, ptr noalias noundef nonnull readonly align 8 captures(none) %item, ptr noalias noundef nonnull readonly align 1 captures(none) %valid, i64 noundef %n) unnamed_addr #0 {
start:
  %_122.not = icmp eq i64 %n, 0
  br i1 %_122.not, label %bb8, label %bb7

bb8:
  %found.sroa.0.0.lcssa = phi i64 [ -1, %start ], [ %found.sroa.0.1, %bb6 ]
  ret i64 %found.sroa.0.0.lcssa

bb7:
  %found.sroa.0.05 = phi i64 [ %found.sroa.0.1, %bb6 ], [ -1, %start ]
  %iter.sroa.0.04 = phi i64 [ %0, %bb6 ], [ 0, %start ]
  %low.sroa.0.03 = phi double [ %low.sroa.0.1, %bb6 ], [ 3.000000e+00, %start ]
  %0 = add nuw i64 %iter.sroa.0.04, 1
  %_16 = getelementptr inbounds i8, ptr %valid, i64 %iter.sroa.0.04
  %_7 = load i8, ptr %_16, align 1, !noundef !3
  %1 = icmp eq i8 %_7, 0
  br i1 %1, label %bb6, label %bb2

bb2:
  %_22 = getelementptr inbounds double, ptr %price, i64 %iter.sroa.0.04
  %_9 = load double, ptr %_22, align 8, !noundef !3
  %_8 = fcmp olt double %_9, %low.sroa.0.03
  br i1 %_8, label %bb3, label %bb6

bb6:
  %low.sroa.0.1 = phi double [ %low.sroa.0.03, %bb7 ], [ %_9, %bb3 ], [ %low.sroa.0.03, %bb2 ]
  %found.sroa.0.1 = phi i64 [ %found.sroa.0.05, %bb7 ], [ %2, %bb3 ], [ %found.sroa.0.05, %bb2 ]
  %exitcond.not = icmp eq i64 %0, %n
  br i1 %exitcond.not, label %bb8, label %bb7

bb3:
  %_27 = getelementptr inbounds i64, ptr %item, i64 %iter.sroa.0.04
  %2 = load i64, ptr %_27, align 8, !noundef !3
  br label %bb6
}

define noundef i64 @first_minimum(ptr noalias noundef nonnull readonly align 4 captures(none) %a, i64 noundef %n) unnamed_addr #0 {
start:
  %_92.not = icmp eq i64 %n, 0
  br i1 %_92.not, label %bb6, label %bb5

bb6:
  %at.sroa.0.0.lcssa = phi i64 [ -1, %start ], [ %at.sroa.0.1, %bb5 ]
  ret i64 %at.sroa.0.0.lcssa

bb5:
  %at.sroa.0.05 = phi i64 [ %at.sroa.0.1, %bb5 ], [ -1, %start ]
  %iter.sroa.0.04 = phi i64 [ %0, %bb5 ], [ 0, %start ]
  %low.sroa.0.03 = phi float [ %low.sroa.0.1, %bb5 ], [ 0x7FF0000000000000, %start ]
  %0 = add nuw i64 %iter.sroa.0.04, 1
  %_13 = getelementptr inbounds float, ptr %a, i64 %iter.sroa.0.04
  %_6 = load float, ptr %_13, align 4, !noundef !3
  %_5 = fcmp olt float %_6, %low.sroa.0.03
  %low.sroa.0.1 = select i1 %_5, float %_6, float %low.sroa.0.03
  %at.sroa.0.1 = select i1 %_5, i64 %iter.sroa.0.04, i64 %at.sroa.0.05
  %exitcond.not = icmp eq i64 %0, %n
  br i1 %exitcond.not, label %bb6, label %bb5
}

define noundef i32 @key_that_is_not_what_is_compared(ptr noalias noundef nonnull readonly align 4 captures(none) %a, ptr noalias noundef nonnull readonly align 4 captures(none) %b, i64 noundef %n) unnamed_addr #0 {
start:
  %_103.not = icmp eq i64 %n, 0
  br i1 %_103.not, label %bb6, label %bb5

bb6:
  %low.sroa.0.0.lcssa = phi i32 [ 0, %start ], [ %low.sroa.0.1, %bb4 ]
  ret i32 %low.sroa.0.0.lcssa

bb5:
  %low.sroa.0.05 = phi i32 [ %low.sroa.0.1, %bb4 ], [ 0, %start ]
  %iter.sroa.0.04 = phi i64 [ %0, %bb4 ], [ 0, %start ]
  %0 = add nuw i64 %iter.sroa.0.04, 1
  %_20 = getelementptr inbounds i32, ptr %a, i64 %iter.sroa.0.04
  %_8 = load i32, ptr %_20, align 4, !noundef !3
  %_7 = icmp slt i32 %_8, %low.sroa.0.05
  br i1 %_7, label %bb2, label %bb4

bb2:
  %_14 = getelementptr inbounds i32, ptr %b, i64 %iter.sroa.0.04
  %other = load i32, ptr %_14, align 4, !noundef !3
  br label %bb4

bb4:
  %low.sroa.0.1 = phi i32 [ %other, %bb2 ], [ %low.sroa.0.05, %bb5 ]
  %exitcond.not = icmp eq i64 %0, %n
  br i1 %exitcond.not, label %bb6, label %bb5
}

define noundef float @largest_drawdown(ptr noalias noundef nonnull readonly align 4 captures(none) %a, i64 noundef %n) unnamed_addr #0 {
start:
  %_162.not = icmp eq i64 %n, 0
  br i1 %_162.not, label %bb9, label %bb8

bb9:
  %worst.sroa.0.0.lcssa = phi float [ 0.000000e+00, %start ], [ %worst.sroa.0.1, %bb8 ]
  ret float %worst.sroa.0.0.lcssa

bb8:
  %worst.sroa.0.05 = phi float [ %worst.sroa.0.1, %bb8 ], [ 0.000000e+00, %start ]
  %iter.sroa.0.04 = phi i64 [ %0, %bb8 ], [ 0, %start ]
  %peak.sroa.0.03 = phi float [ %peak.sroa.0.1, %bb8 ], [ 0.000000e+00, %start ]
  %0 = add nuw i64 %iter.sroa.0.04, 1
  %_20 = getelementptr inbounds float, ptr %a, i64 %iter.sroa.0.04
  %_6 = load float, ptr %_20, align 4, !noundef !3
  %_5 = fcmp ogt float %_6, %peak.sroa.0.03
  %peak.sroa.0.1 = select i1 %_5, float %_6, float %peak.sroa.0.03
  %_10 = fsub float %peak.sroa.0.1, %_6
  %_9 = fcmp ogt float %_10, %worst.sroa.0.05
  %worst.sroa.0.1 = select i1 %_9, float %_10, float %worst.sroa.0.05
  %exitcond.not = icmp eq i64 %0, %n
  br i1 %exitcond.not, label %bb9, label %bb8
}

define noundef i64 @largest_magnitude_by_its_index(ptr noalias noundef nonnull readonly align 4 captures(none) %a, i64 noundef %n) unnamed_addr #0 {
start:
  %_114 = icmp ugt i64 %n, 1
  br i1 %_114, label %bb5, label %bb6

bb6:
  %best.sroa.0.0.lcssa = phi i64 [ 0, %start ], [ %best.sroa.0.1, %bb5 ]
  ret i64 %best.sroa.0.0.lcssa

bb5:
  %best.sroa.0.06 = phi i64 [ %best.sroa.0.1, %bb5 ], [ 0, %start ]
  %iter.sroa.0.05 = phi i64 [ %0, %bb5 ], [ 1, %start ]
  %0 = add nuw i64 %iter.sroa.0.05, 1
  %_15 = getelementptr inbounds float, ptr %a, i64 %iter.sroa.0.05
  %_7 = load float, ptr %_15, align 4, !noundef !3
  %1 = tail call float @llvm.fabs.f32(float %_7)
  %_21 = getelementptr inbounds float, ptr %a, i64 %best.sroa.0.06
  %_9 = load float, ptr %_21, align 4, !noundef !3
  %2 = tail call float @llvm.fabs.f32(float %_9)
  %_5 = fcmp ogt float %1, %2
  %best.sroa.0.1 = select i1 %_5, i64 %iter.sroa.0.05, i64 %best.sroa.0.06
  %exitcond.not = icmp eq i64 %0, %n
  br i1 %exitcond.not, label %bb6, label %bb5
}

define noundef float @last_match(ptr noalias noundef nonnull readonly align 2 captures(none) %key, ptr noalias noundef nonnull readonly align 4 captures(none) %value, i64 noundef %n) unnamed_addr #0 {
start:
  %_72.not = icmp eq i64 %n, 0
  br i1 %_72.not, label %bb6, label %bb5

bb6:
  %found.sroa.0.0.lcssa = phi float [ -1.000000e+00, %start ], [ %found.sroa.0.1, %bb4 ]
  ret float %found.sroa.0.0.lcssa

bb5:
  %found.sroa.0.04 = phi float [ %found.sroa.0.1, %bb4 ], [ -1.000000e+00, %start ]
  %iter.sroa.0.03 = phi i64 [ %0, %bb4 ], [ 0, %start ]
  %0 = add nuw i64 %iter.sroa.0.03, 1
  %_11 = getelementptr inbounds i16, ptr %key, i64 %iter.sroa.0.03
  %_6 = load i16, ptr %_11, align 2, !noundef !3
  %1 = icmp eq i16 %_6, 7
  br i1 %1, label %bb2, label %bb4

bb2:
  %_17 = getelementptr inbounds float, ptr %value, i64 %iter.sroa.0.03
  %2 = load float, ptr %_17, align 4, !noundef !3
  br label %bb4

bb4:
  %found.sroa.0.1 = phi float [ %2, %bb2 ], [ %found.sroa.0.04, %bb5 ]
  %exitcond.not = icmp eq i64 %0, %n
  br i1 %exitcond.not, label %bb6, label %bb5
}

define noundef i32 @last_maximum(ptr noalias noundef nonnull readonly align 1 captures(none) %a, i32 noundef %n) unnamed_addr #0 {
start:
  %_93 = icmp sgt i32 %n, 0
  br i1 %_93, label %bb5.preheader, label %bb6

bb5.preheader:
  %wide.trip.count = zext nneg i32 %n to i64
  br label %bb5

bb6:
  %at.sroa.0.0.lcssa = phi i32 [ -1, %start ], [ %spec.select2, %bb5 ]
  ret i32 %at.sroa.0.0.lcssa

bb5:
  %indvars.iv = phi i64 [ 0, %bb5.preheader ], [ %indvars.iv.next, %bb5 ]
  %at.sroa.0.06 = phi i32 [ -1, %bb5.preheader ], [ %spec.select2, %bb5 ]
  %high.sroa.0.04 = phi i8 [ 0, %bb5.preheader ], [ %spec.select, %bb5 ]
  %indvars.iv.next = add nuw nsw i64 %indvars.iv, 1
  %_16 = getelementptr inbounds nuw i8, ptr %a, i64 %indvars.iv
  %_7 = load i8, ptr %_16, align 1, !noundef !3
  %_5.not = icmp ugt i8 %high.sroa.0.04, %_7
  %spec.select = tail call i8 @llvm.umax.i8(i8 %high.sroa.0.04, i8 %_7)
  %0 = trunc nuw nsw i64 %indvars.iv to i32
  %spec.select2 = select i1 %_5.not, i32 %at.sroa.0.06, i32 %0
  %exitcond.not = icmp eq i64 %indvars.iv.next, %wide.trip.count
  br i1 %exitcond.not, label %bb6, label %bb5
}

define noundef i64 @maximum_by_its_index(ptr noalias noundef nonnull readonly align 4 captures(none) %a, i64 noundef %n) unnamed_addr #0 {
start:
  %_93 = icmp ugt i64 %n, 1
  br i1 %_93, label %bb5, label %bb6

bb6:
  %best.sroa.0.0.lcssa = phi i64 [ 0, %start ], [ %spec.store.select, %bb5 ]
  ret i64 %best.sroa.0.0.lcssa

bb5:
  %best.sroa.0.05 = phi i64 [ %spec.store.select, %bb5 ], [ 0, %start ]
  %iter.sroa.0.04 = phi i64 [ %0, %bb5 ], [ 1, %start ]
  %0 = add nuw i64 %iter.sroa.0.04, 1
  %_13 = getelementptr inbounds i32, ptr %a, i64 %iter.sroa.0.04
  %_6 = load i32, ptr %_13, align 4, !noundef !3
  %_19 = getelementptr inbounds i32, ptr %a, i64 %best.sroa.0.05
  %_7 = load i32, ptr %_19, align 4, !noundef !3
  %_5 = icmp sgt i32 %_6, %_7
  %spec.store.select = select i1 %_5, i64 %iter.sroa.0.04, i64 %best.sroa.0.05
  %exitcond.not = icmp eq i64 %0, %n
  br i1 %exitcond.not, label %bb6, label %bb5
}

define noundef float @maximum_that_takes_nan(ptr noalias noundef nonnull readonly align 4 captures(none) %a, i64 noundef %n) unnamed_addr #0 {
start:
  %_82.not = icmp eq i64 %n, 0
  br i1 %_82.not, label %bb6, label %bb5

bb6:
  %high.sroa.0.0.lcssa = phi float [ -1.000000e+00, %start ], [ %high.sroa.0.1, %bb5 ]
  ret float %high.sroa.0.0.lcssa

bb5:
  %high.sroa.0.04 = phi float [ %high.sroa.0.1, %bb5 ], [ -1.000000e+00, %start ]
  %iter.sroa.0.03 = phi i64 [ %0, %bb5 ], [ 0, %start ]
  %0 = add nuw i64 %iter.sroa.0.03, 1
  %_12 = getelementptr inbounds float, ptr %a, i64 %iter.sroa.0.03
  %_7 = load float, ptr %_12, align 4, !noundef !3
  %_5 = fcmp ogt float %high.sroa.0.04, %_7
  %high.sroa.0.1 = select i1 %_5, float %high.sroa.0.04, float %_7
  %exitcond.not = icmp eq i64 %0, %n
  br i1 %exitcond.not, label %bb6, label %bb5
}

define noundef i64 @minimum_from_the_end(ptr noalias noundef nonnull readonly align 2 captures(none) %a, i64 noundef %0) unnamed_addr #0 {
start:
  %_9.not5 = icmp eq i64 %0, 0
  br i1 %_9.not5, label %bb6, label %bb5

bb6:
  %at.sroa.0.0.lcssa = phi i64 [ 0, %start ], [ %spec.select4, %bb5 ]
  ret i64 %at.sroa.0.0.lcssa

bb5:
  %n.sroa.0.08 = phi i64 [ %_10, %bb5 ], [ %0, %start ]
  %at.sroa.0.07 = phi i64 [ %spec.select4, %bb5 ], [ %0, %start ]
  %low.sroa.0.06 = phi i16 [ %spec.select, %bb5 ], [ 32767, %start ]
  %_10 = add i64 %n.sroa.0.08, -1
  %_13 = getelementptr inbounds i16, ptr %a, i64 %_10
  %_6 = load i16, ptr %_13, align 2, !noundef !3
  %_5 = icmp slt i16 %_6, %low.sroa.0.06
  %spec.select = tail call i16 @llvm.smin.i16(i16 %_6, i16 %low.sroa.0.06)
  %spec.select4 = select i1 %_5, i64 %_10, i64 %at.sroa.0.07
  %_9.not = icmp eq i64 %_10, 0
  br i1 %_9.not, label %bb6, label %bb5
}

define noundef double @strict_maximum(ptr noalias noundef nonnull readonly align 8 captures(none) %a, i64 noundef %n) unnamed_addr #0 {
start:
  %_82.not = icmp eq i64 %n, 0
  br i1 %_82.not, label %bb6, label %bb5

bb6:
  %high.sroa.0.0.lcssa = phi double [ -0.000000e+00, %start ], [ %high.sroa.0.1, %bb5 ]
  ret double %high.sroa.0.0.lcssa

bb5:
  %high.sroa.0.04 = phi double [ %high.sroa.0.1, %bb5 ], [ -0.000000e+00, %start ]
  %iter.sroa.0.03 = phi i64 [ %0, %bb5 ], [ 0, %start ]
  %0 = add nuw i64 %iter.sroa.0.03, 1
  %_12 = getelementptr inbounds double, ptr %a, i64 %iter.sroa.0.03
  %_6 = load double, ptr %_12, align 8, !noundef !3
  %_5 = fcmp ogt double %_6, %high.sroa.0.04
  %high.sroa.0.1 = select i1 %_5, double %_6, double %high.sroa.0.04
  %exitcond.not = icmp eq i64 %0, %n
  br i1 %exitcond.not, label %bb6, label %bb5
}

declare float @llvm.fabs.f32(float) #1

declare i8 @llvm.umax.i8(i8, i8) #2

declare i16 @llvm.smin.i16(i16, i16) #2

attributes #0 = { nofree norecurse nosync nounwind nonlazybind memory(argmem: read) uwtable "probe-stack"="inline-asm" "target-cpu"="x86-64" }
attributes #1 = { mustprogress nocallback nocreateundeforpoison nofree nosync nounwind speculatable willreturn memory(none) }
attributes #2 = { nocallback nocreateundeforpoison nofree nosync nounwind speculatable willreturn memory(none) }

!llvm.module.flags = !{!0, !1}
!llvm.ident = !{!2}

!0 = !{i32 8, !"PIC Level", i32 2}
!1 = !{i32 2, !"RtLibUseGOT", i32 1}
!2 = !{!"rustc version 1.95.0 (59807616e 2026-04-14)"}
!3 = !{}
