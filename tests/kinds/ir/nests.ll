; Written by tests/kinds/regenerate, from source with the Adler-32 checksum 97d7c2b6.
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

define void @collatz_steps(ptr noalias noundef nonnull writeonly align 4 captures(none) %out, ptr noalias noundef nonnull readonly align 4 captures(none) %a, i64 noundef %n) unnamed_addr #0 {
start:
  %_138.not = icmp eq i64 %n, 0
  br i1 %_138.not, label %bb9, label %bb8

bb9:
  ret void

bb8:
  %iter.sroa.0.09 = phi i64 [ %0, %bb7 ], [ 0, %start ]
  %0 = add nuw i64 %iter.sroa.0.09, 1
  %_17 = getelementptr inbounds i32, ptr %a, i64 %iter.sroa.0.09
  %1 = load i32, ptr %_17, align 4, !noundef !3
  %2 = icmp eq i32 %1, 1
  br i1 %2, label %bb7, label %bb3

bb7:
  %steps.sroa.0.0.lcssa = phi i32 [ 0, %bb8 ], [ %6, %bb3 ]
  %_23 = getelementptr inbounds i32, ptr %out, i64 %iter.sroa.0.09
  store i32 %steps.sroa.0.0.lcssa, ptr %_23, align 4
  %exitcond.not = icmp eq i64 %0, %n
  br i1 %exitcond.not, label %bb9, label %bb8

bb3:
  %x.sroa.0.07 = phi i32 [ %_9.sroa.0.0, %bb3 ], [ %1, %bb8 ]
  %steps.sroa.0.06 = phi i32 [ %6, %bb3 ], [ 0, %bb8 ]
  %_10 = and i32 %x.sroa.0.07, 1
  %3 = icmp eq i32 %_10, 0
  %4 = lshr exact i32 %x.sroa.0.07, 1
  %_12 = mul i32 %x.sroa.0.07, 3
  %5 = add i32 %_12, 1
  %_9.sroa.0.0 = select i1 %3, i32 %4, i32 %5
  %6 = add i32 %steps.sroa.0.06, 1
  %7 = icmp eq i32 %_9.sroa.0.0, 1
  br i1 %7, label %bb7, label %bb3
}

define void @column_sums(ptr noalias noundef nonnull writeonly align 8 captures(none) %out, ptr noalias noundef nonnull readonly align 8 captures(none) %matrix, i64 noundef %rows, i64 noundef %n) unnamed_addr #0 {
start:
  %_138.not = icmp eq i64 %n, 0
  br i1 %_138.not, label %bb4, label %bb3.lr.ph

bb3.lr.ph:
  %_175.not = icmp eq i64 %rows, 0
  br i1 %_175.not, label %bb3.preheader, label %bb3.us

bb3.preheader:
  %0 = shl nuw i64 %n, 3
  tail call void @llvm.memset.p0.i64(ptr nonnull align 8 %out, i8 0, i64 %0, i1 false)
  br label %bb4

bb3.us:
  %iter.sroa.0.09.us = phi i64 [ %3, %bb2.bb6_crit_edge.us ], [ 0, %bb3.lr.ph ]
  %invariant.gep.us = getelementptr double, ptr %matrix, i64 %iter.sroa.0.09.us
  br label %bb5.us

bb5.us:
  %iter1.sroa.0.07.us = phi i64 [ 0, %bb3.us ], [ %1, %bb5.us ]
  %sum.sroa.0.06.us = phi double [ 0.000000e+00, %bb3.us ], [ %2, %bb5.us ]
  %1 = add nuw i64 %iter1.sroa.0.07.us, 1
  %_12.us = mul i64 %iter1.sroa.0.07.us, %n
  %gep.us = getelementptr double, ptr %invariant.gep.us, i64 %_12.us
  %_10.us = load double, ptr %gep.us, align 8, !noundef !3
  %2 = fadd double %sum.sroa.0.06.us, %_10.us
  %exitcond.not = icmp eq i64 %1, %rows
  br i1 %exitcond.not, label %bb2.bb6_crit_edge.us, label %bb5.us

bb2.bb6_crit_edge.us:
  %3 = add nuw i64 %iter.sroa.0.09.us, 1
  %_27.us = getelementptr inbounds double, ptr %out, i64 %iter.sroa.0.09.us
  store double %2, ptr %_27.us, align 8
  %exitcond11.not = icmp eq i64 %3, %n
  br i1 %exitcond11.not, label %bb4, label %bb3.us

bb4:
  ret void
}

define void @distances_in_eight_dimensions(ptr noalias noundef nonnull writeonly align 4 captures(none) %out, ptr noalias noundef nonnull readonly align 4 captures(none) %a, ptr noalias noundef nonnull readonly align 4 captures(none) %centre, i64 noundef %n) unnamed_addr #0 {
start:
  %_167.not = icmp eq i64 %n, 0
  br i1 %_167.not, label %bb4, label %bb3

bb4:
  ret void

bb3:
  %iter.sroa.0.08 = phi i64 [ %1, %bb6 ], [ 0, %start ]
  %.idx = shl i64 %iter.sroa.0.08, 5
  %0 = getelementptr i8, ptr %a, i64 %.idx
  br label %bb5

bb6:
  %1 = add nuw i64 %iter.sroa.0.08, 1
  %_30 = getelementptr inbounds float, ptr %out, i64 %iter.sroa.0.08
  store float %4, ptr %_30, align 4
  %exitcond9.not = icmp eq i64 %1, %n
  br i1 %exitcond9.not, label %bb4, label %bb3

bb5:
  %iter1.sroa.0.06 = phi i64 [ 0, %bb3 ], [ %2, %bb5 ]
  %sum.sroa.0.05 = phi float [ 0.000000e+00, %bb3 ], [ %4, %bb5 ]
  %2 = add nuw nsw i64 %iter1.sroa.0.06, 1
  %_24 = getelementptr float, ptr %0, i64 %iter1.sroa.0.06
  %_12 = load float, ptr %_24, align 4, !noundef !3
  %_36 = getelementptr inbounds nuw float, ptr %centre, i64 %iter1.sroa.0.06
  %_15 = load float, ptr %_36, align 4, !noundef !3
  %_11 = fsub float %_12, %_15
  %3 = tail call float @llvm.fabs.f32(float %_11)
  %4 = fadd float %sum.sroa.0.05, %3
  %exitcond.not = icmp eq i64 %2, 8
  br i1 %exitcond.not, label %bb6, label %bb5
}

define void @filter_in_order(ptr noalias noundef nonnull writeonly align 4 captures(none) %out, ptr noalias noundef nonnull readonly align 4 captures(none) %a, ptr noalias noundef nonnull readonly align 4 captures(none) %weight, i64 noundef %taps, i64 noundef %n) unnamed_addr #0 {
start:
  %_158.not = icmp eq i64 %n, 0
  br i1 %_158.not, label %bb4, label %bb3.lr.ph

bb3.lr.ph:
  %_195.not = icmp eq i64 %taps, 0
  br i1 %_195.not, label %bb3.preheader, label %bb3.us

bb3.preheader:
  %0 = shl nuw i64 %n, 2
  tail call void @llvm.memset.p0.i64(ptr nonnull align 4 %out, i8 0, i64 %0, i1 false)
  br label %bb4

bb3.us:
  %iter.sroa.0.09.us = phi i64 [ %4, %bb2.bb6_crit_edge.us ], [ 0, %bb3.lr.ph ]
  %1 = getelementptr float, ptr %a, i64 %iter.sroa.0.09.us
  br label %bb5.us

bb5.us:
  %iter1.sroa.0.07.us = phi i64 [ 0, %bb3.us ], [ %2, %bb5.us ]
  %sum.sroa.0.06.us = phi float [ 0.000000e+00, %bb3.us ], [ %3, %bb5.us ]
  %2 = add nuw i64 %iter1.sroa.0.07.us, 1
  %_23.us = getelementptr float, ptr %1, i64 %iter1.sroa.0.07.us
  %_12.us = load float, ptr %_23.us, align 4, !noundef !3
  %_35.us = getelementptr inbounds float, ptr %weight, i64 %iter1.sroa.0.07.us
  %_14.us = load float, ptr %_35.us, align 4, !noundef !3
  %_11.us = fmul float %_12.us, %_14.us
  %3 = fadd float %sum.sroa.0.06.us, %_11.us
  %exitcond.not = icmp eq i64 %2, %taps
  br i1 %exitcond.not, label %bb2.bb6_crit_edge.us, label %bb5.us

bb2.bb6_crit_edge.us:
  %4 = add nuw i64 %iter.sroa.0.09.us, 1
  %_29.us = getelementptr inbounds float, ptr %out, i64 %iter.sroa.0.09.us
  store float %3, ptr %_29.us, align 4
  %exitcond11.not = icmp eq i64 %4, %n
  br i1 %exitcond11.not, label %bb4, label %bb3.us

bb4:
  ret void
}

define void @horner_from_the_top(ptr noalias noundef nonnull writeonly align 4 captures(none) %out, ptr noalias noundef nonnull readonly align 4 captures(none) %x, ptr noalias noundef nonnull readonly align 4 captures(none) %coefficient, i32 noundef %count, i32 noundef %n) unnamed_addr #0 {
start:
  %_149 = icmp sgt i32 %n, 0
  br i1 %_149, label %bb3.lr.ph, label %bb4

bb3.lr.ph:
  %_216 = icmp sgt i32 %count, 0
  br i1 %_216, label %bb3.us.preheader, label %bb3.preheader

bb3.preheader:
  %0 = zext nneg i32 %n to i64
  %1 = shl nuw nsw i64 %0, 2
  tail call void @llvm.memset.p0.i64(ptr nonnull align 4 %out, i8 0, i64 %1, i1 false)
  br label %bb4

bb3.us.preheader:
  %2 = zext nneg i32 %count to i64
  %wide.trip.count = zext nneg i32 %n to i64
  br label %bb3.us

bb3.us:
  %indvars.iv14 = phi i64 [ 0, %bb3.us.preheader ], [ %indvars.iv.next15, %bb2.bb9_crit_edge.us ]
  %_28.us = getelementptr inbounds nuw float, ptr %x, i64 %indvars.iv14
  %_12.us = load float, ptr %_28.us, align 4, !noundef !3
  br label %bb8.us

bb8.us:
  %indvars.iv = phi i64 [ %2, %bb3.us ], [ %indvars.iv.next, %bb8.us ]
  %y.sroa.0.07.us = phi float [ 0.000000e+00, %bb3.us ], [ %3, %bb8.us ]
  %indvars.iv.next = add nsw i64 %indvars.iv, -1
  %_11.us = fmul float %y.sroa.0.07.us, %_12.us
  %_40.us = getelementptr inbounds nuw float, ptr %coefficient, i64 %indvars.iv.next
  %_13.us = load float, ptr %_40.us, align 4, !noundef !3
  %3 = fadd float %_11.us, %_13.us
  %_21.us = icmp sgt i64 %indvars.iv, 1
  br i1 %_21.us, label %bb8.us, label %bb2.bb9_crit_edge.us

bb2.bb9_crit_edge.us:
  %indvars.iv.next15 = add nuw nsw i64 %indvars.iv14, 1
  %_34.us = getelementptr inbounds nuw float, ptr %out, i64 %indvars.iv14
  store float %3, ptr %_34.us, align 4
  %exitcond.not = icmp eq i64 %indvars.iv.next15, %wide.trip.count
  br i1 %exitcond.not, label %bb4, label %bb3.us

bb4:
  ret void
}

define void @state_through_both_loops(ptr noalias noundef nonnull writeonly align 4 captures(none) %out, i32 noundef %rounds, i64 noundef %n) unnamed_addr #1 {
start:
  %_149.not = icmp eq i64 %n, 0
  br i1 %_149.not, label %bb4, label %bb3.lr.ph

bb3.lr.ph:
  %_186.not = icmp eq i32 %rounds, 0
  br i1 %_186.not, label %bb3, label %bb3.us

bb3.us:
  %state.sroa.0.011.us = phi i32 [ %1, %bb2.bb6_crit_edge.us ], [ 77, %bb3.lr.ph ]
  %iter.sroa.0.010.us = phi i64 [ %2, %bb2.bb6_crit_edge.us ], [ 0, %bb3.lr.ph ]
  br label %bb5.us

bb5.us:
  %state.sroa.0.18.us = phi i32 [ %state.sroa.0.011.us, %bb3.us ], [ %1, %bb5.us ]
  %iter1.sroa.0.07.us = phi i32 [ 0, %bb3.us ], [ %0, %bb5.us ]
  %0 = add nuw i32 %iter1.sroa.0.07.us, 1
  %_11.us = lshr i32 %state.sroa.0.18.us, 3
  %_10.us = xor i32 %_11.us, %state.sroa.0.18.us
  %_9.us = mul i32 %_10.us, 5
  %1 = add i32 %_9.us, %iter1.sroa.0.07.us
  %exitcond.not = icmp eq i32 %0, %rounds
  br i1 %exitcond.not, label %bb2.bb6_crit_edge.us, label %bb5.us

bb2.bb6_crit_edge.us:
  %2 = add nuw i64 %iter.sroa.0.010.us, 1
  %_22.us = getelementptr inbounds i32, ptr %out, i64 %iter.sroa.0.010.us
  store i32 %1, ptr %_22.us, align 4
  %exitcond13.not = icmp eq i64 %2, %n
  br i1 %exitcond13.not, label %bb4, label %bb3.us

bb4:
  ret void

bb3:
  %iter.sroa.0.010 = phi i64 [ %3, %bb3 ], [ 0, %bb3.lr.ph ]
  %3 = add nuw i64 %iter.sroa.0.010, 1
  %_22 = getelementptr inbounds i32, ptr %out, i64 %iter.sroa.0.010
  store i32 77, ptr %_22, align 4
  %exitcond14.not = icmp eq i64 %3, %n
  br i1 %exitcond14.not, label %bb4, label %bb3
}

define noundef i32 @sum_of_powers(ptr noalias noundef nonnull readonly align 4 captures(none) %base, ptr noalias noundef nonnull readonly align 4 captures(none) %exponent, i64 noundef %n) unnamed_addr #2 {
start:
  %_1611.not = icmp eq i64 %n, 0
  br i1 %_1611.not, label %bb9, label %bb8

bb9:
  %sum.sroa.0.0.lcssa = phi i32 [ 0, %start ], [ %4, %bb7 ]
  ret i32 %sum.sroa.0.0.lcssa

bb8:
  %sum.sroa.0.013 = phi i32 [ %4, %bb7 ], [ 0, %start ]
  %iter.sroa.0.012 = phi i64 [ %0, %bb7 ], [ 0, %start ]
  %0 = add nuw i64 %iter.sroa.0.012, 1
  %_26 = getelementptr inbounds i32, ptr %exponent, i64 %iter.sroa.0.012
  %1 = load i32, ptr %_26, align 4, !noundef !3
  %2 = icmp eq i32 %1, 0
  br i1 %2, label %bb7, label %bb3.preheader

bb3.preheader:
  %_20 = getelementptr inbounds i32, ptr %base, i64 %iter.sroa.0.012
  %3 = load i32, ptr %_20, align 4, !noundef !3
  br label %bb3

bb7:
  %power.sroa.0.0.lcssa = phi i32 [ 1, %bb8 ], [ %spec.select, %bb3 ]
  %4 = add i32 %power.sroa.0.0.lcssa, %sum.sroa.0.013
  %exitcond.not = icmp eq i64 %0, %n
  br i1 %exitcond.not, label %bb9, label %bb8

bb3:
  %power.sroa.0.010 = phi i32 [ %spec.select, %bb3 ], [ 1, %bb3.preheader ]
  %square.sroa.0.09 = phi i32 [ %7, %bb3 ], [ %3, %bb3.preheader ]
  %left.sroa.0.08 = phi i32 [ %8, %bb3 ], [ %1, %bb3.preheader ]
  %_10 = and i32 %left.sroa.0.08, 1
  %5 = icmp eq i32 %_10, 0
  %6 = select i1 %5, i32 1, i32 %square.sroa.0.09
  %spec.select = mul i32 %6, %power.sroa.0.010
  %7 = mul i32 %square.sroa.0.09, %square.sroa.0.09
  %8 = lshr i32 %left.sroa.0.08, 1
  %9 = icmp eq i32 %8, 0
  br i1 %9, label %bb7, label %bb3
}

define noundef i32 @sum_through_both_loops(ptr noalias noundef nonnull readonly align 1 captures(none) %a, ptr noalias noundef nonnull readonly align 1 captures(none) %b, i64 noundef %n) unnamed_addr #2 {
start:
  %_147.not = icmp eq i64 %n, 0
  br i1 %_147.not, label %bb4, label %bb3

bb1.loopexit:
  %0 = add nuw i64 %iter.sroa.0.08, 1
  %exitcond10.not = icmp eq i64 %0, %n
  br i1 %exitcond10.not, label %bb4, label %bb3

bb4:
  %sum.sroa.0.0.lcssa = phi i32 [ 3, %start ], [ %2, %bb1.loopexit ]
  ret i32 %sum.sroa.0.0.lcssa

bb3:
  %sum.sroa.0.09 = phi i32 [ %2, %bb1.loopexit ], [ 3, %start ]
  %iter.sroa.0.08 = phi i64 [ %0, %bb1.loopexit ], [ 0, %start ]
  %_12 = shl i64 %iter.sroa.0.08, 4
  br label %bb5

bb5:
  %sum.sroa.0.16 = phi i32 [ %sum.sroa.0.09, %bb3 ], [ %2, %bb5 ]
  %iter1.sroa.0.05 = phi i64 [ 0, %bb3 ], [ %1, %bb5 ]
  %1 = add nuw nsw i64 %iter1.sroa.0.05, 1
  %_11 = add nuw nsw i64 %iter1.sroa.0.05, %_12
  %_22 = getelementptr inbounds i8, ptr %a, i64 %_11
  %_10 = load i8, ptr %_22, align 1, !noundef !3
  %_28 = getelementptr inbounds i8, ptr %b, i64 %_11
  %_13 = load i8, ptr %_28, align 1, !noundef !3
  %_35 = zext i8 %_10 to i32
  %_36 = zext i8 %_13 to i32
  %_34 = sub nsw i32 %_35, %_36
  %_37.sroa.0.0 = tail call i32 @llvm.abs.i32(i32 %_34, i1 true)
  %2 = add i32 %_37.sroa.0.0, %sum.sroa.0.16
  %exitcond.not = icmp eq i64 %1, 16
  br i1 %exitcond.not, label %bb1.loopexit, label %bb5
}

define void @three_by_three(ptr noalias noundef nonnull writeonly align 4 captures(none) %out, ptr noalias noundef nonnull readonly align 4 captures(none) %a, ptr noalias noundef nonnull readonly align 4 captures(none) %weight, i64 noundef %n) unnamed_addr #0 {
start:
  %_2111.not = icmp eq i64 %n, 0
  br i1 %_2111.not, label %bb5, label %bb4.lr.ph

bb4.lr.ph:
  %_17 = add i64 %n, 2
  br label %bb4

bb5:
  ret void

bb4:
  %iter.sroa.0.012 = phi i64 [ 0, %bb4.lr.ph ], [ %1, %bb7 ]
  %invariant.gep = getelementptr float, ptr %a, i64 %iter.sroa.0.012
  br label %bb6

bb2.loopexit:
  %0 = add nuw nsw i64 %iter1.sroa.0.010, 1
  %exitcond13.not = icmp eq i64 %0, 3
  br i1 %exitcond13.not, label %bb7, label %bb6

bb7:
  %1 = add nuw i64 %iter.sroa.0.012, 1
  %_29 = getelementptr inbounds float, ptr %out, i64 %iter.sroa.0.012
  store float %4, ptr %_29, align 4
  %exitcond14.not = icmp eq i64 %1, %n
  br i1 %exitcond14.not, label %bb5, label %bb4

bb6:
  %iter1.sroa.0.010 = phi i64 [ 0, %bb4 ], [ %0, %bb2.loopexit ]
  %sum.sroa.0.09 = phi float [ 0.000000e+00, %bb4 ], [ %4, %bb2.loopexit ]
  %_16 = mul i64 %iter1.sroa.0.010, %_17
  %gep = getelementptr float, ptr %invariant.gep, i64 %_16
  %.idx = mul nuw nsw i64 %iter1.sroa.0.010, 12
  %2 = getelementptr inbounds nuw i8, ptr %weight, i64 %.idx
  br label %bb8

bb8:
  %iter2.sroa.0.08 = phi i64 [ 0, %bb6 ], [ %3, %bb8 ]
  %sum.sroa.0.17 = phi float [ %sum.sroa.0.09, %bb6 ], [ %4, %bb8 ]
  %3 = add nuw nsw i64 %iter2.sroa.0.08, 1
  %_39 = getelementptr float, ptr %gep, i64 %iter2.sroa.0.08
  %_13 = load float, ptr %_39, align 4, !noundef !3
  %_45 = getelementptr inbounds nuw float, ptr %2, i64 %iter2.sroa.0.08
  %_18 = load float, ptr %_45, align 4, !noundef !3
  %_12 = fmul float %_13, %_18
  %4 = fadd float %sum.sroa.0.17, %_12
  %exitcond.not = icmp eq i64 %3, 3
  br i1 %exitcond.not, label %bb2.loopexit, label %bb8
}

declare float @llvm.fabs.f32(float) #3

declare void @llvm.memset.p0.i64(ptr writeonly captures(none), i8, i64, i1 immarg) #4

declare i32 @llvm.abs.i32(i32, i1 immarg) #5

attributes #0 = { nofree norecurse nosync nounwind nonlazybind memory(argmem: readwrite) uwtable "probe-stack"="inline-asm" "target-cpu"="x86-64" }
attributes #1 = { nofree norecurse nosync nounwind nonlazybind memory(argmem: write) uwtable "probe-stack"="inline-asm" "target-cpu"="x86-64" }
attributes #2 = { nofree norecurse nosync nounwind nonlazybind memory(argmem: read) uwtable "probe-stack"="inline-asm" "target-cpu"="x86-64" }
attributes #3 = { mustprogress nocallback nocreateundeforpoison nofree nosync nounwind speculatable willreturn memory(none) }
attributes #4 = { nocallback nofree nounwind willreturn memory(argmem: write) }
attributes #5 = { nocallback nofree nosync nounwind speculatable willreturn memory(none) }

!llvm.module.flags = !{!0, !1}
!llvm.ident = !{!2}

!0 = !{i32 8, !"PIC Level", i32 2}
!1 = !{i32 2, !"RtLibUseGOT", i32 1}
!2 = !{!"rustc version 1.95.0 (59807616e 2026-04-14)"}
!3 = !{}
