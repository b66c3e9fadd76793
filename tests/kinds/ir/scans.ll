; Written by tests/kinds/regenerate, from source with the Adler-32 checksum 7769570f.
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

define noundef i16 @exclusive_sum_in_place(ptr noalias noundef nonnull align 2 captures(none) %a, i32 noundef %n) unnamed_addr #0 {
start:
  %_84 = icmp sgt i32 %n, 0
  br i1 %_84, label %bb2.preheader, label %bb3

bb2.preheader:
  %wide.trip.count = zext nneg i32 %n to i64
  br label %bb2

bb3:
  %sum.sroa.0.0.lcssa = phi i16 [ 0, %start ], [ %_6, %bb2 ]
  ret i16 %sum.sroa.0.0.lcssa

bb2:
  %indvars.iv = phi i64 [ 0, %bb2.preheader ], [ %indvars.iv.next, %bb2 ]
  %sum.sroa.0.06 = phi i16 [ 0, %bb2.preheader ], [ %_6, %bb2 ]
  %indvars.iv.next = add nuw nsw i64 %indvars.iv, 1
  %_15 = getelementptr inbounds nuw i16, ptr %a, i64 %indvars.iv
  %_7 = load i16, ptr %_15, align 2, !noundef !3
  %_6 = add i16 %_7, %sum.sroa.0.06
  store i16 %sum.sroa.0.06, ptr %_15, align 2
  %exitcond.not = icmp eq i64 %indvars.iv.next, %wide.trip.count
  br i1 %exitcond.not, label %bb3, label %bb2
}

define void @floats_keep_their_order(ptr noalias noundef nonnull writeonly align 4 captures(none) %out, ptr noalias noundef nonnull readonly align 4 captures(none) %a, i64 noundef %n) unnamed_addr #0 {
start:
  %_92.not = icmp eq i64 %n, 0
  br i1 %_92.not, label %bb3, label %bb2

bb3:
  ret void

bb2:
  %sum.sroa.0.04 = phi float [ %1, %bb2 ], [ 0.000000e+00, %start ]
  %iter.sroa.0.03 = phi i64 [ %0, %bb2 ], [ 0, %start ]
  %0 = add nuw i64 %iter.sroa.0.03, 1
  %_13 = getelementptr inbounds float, ptr %a, i64 %iter.sroa.0.03
  %_7 = load float, ptr %_13, align 4, !noundef !3
  %1 = fadd float %sum.sroa.0.04, %_7
  %_19 = getelementptr inbounds float, ptr %out, i64 %iter.sroa.0.03
  store float %1, ptr %_19, align 4
  %exitcond.not = icmp eq i64 %0, %n
  br i1 %exitcond.not, label %bb3, label %bb2
}

define void @forward_fill(ptr noalias noundef nonnull writeonly align 4 captures(none) %out, ptr noalias noundef nonnull readonly align 4 captures(none) %a, i64 noundef %n) unnamed_addr #0 {
start:
  %_92.not = icmp eq i64 %n, 0
  br i1 %_92.not, label %bb6, label %bb5

bb6:
  ret void

bb5:
  %iter.sroa.0.04 = phi i64 [ %0, %bb5 ], [ 0, %start ]
  %last.sroa.0.03 = phi i32 [ %spec.select, %bb5 ], [ -1, %start ]
  %0 = add nuw i64 %iter.sroa.0.04, 1
  %_13 = getelementptr inbounds i32, ptr %a, i64 %iter.sroa.0.04
  %_6 = load i32, ptr %_13, align 4, !noundef !3
  %1 = icmp eq i32 %_6, 0
  %spec.select = select i1 %1, i32 %last.sroa.0.03, i32 %_6
  %_24 = getelementptr inbounds i32, ptr %out, i64 %iter.sroa.0.04
  store i32 %spec.select, ptr %_24, align 4
  %exitcond.not = icmp eq i64 %0, %n
  br i1 %exitcond.not, label %bb6, label %bb5
}

define noundef i32 @hash_by_shifts(ptr noalias noundef nonnull readonly align 1 captures(none) %text, i64 noundef %n) unnamed_addr #1 {
start:
  %_104.not = icmp eq i64 %n, 0
  br i1 %_104.not, label %bb3, label %bb2

bb3:
  %hash.sroa.0.0.lcssa = phi i32 [ 5381, %start ], [ %1, %bb2 ]
  ret i32 %hash.sroa.0.0.lcssa

bb2:
  %hash.sroa.0.06 = phi i32 [ %1, %bb2 ], [ 5381, %start ]
  %iter.sroa.0.05 = phi i64 [ %0, %bb2 ], [ 0, %start ]
  %0 = add nuw i64 %iter.sroa.0.05, 1
  %_5 = mul i32 %hash.sroa.0.06, 33
  %_14 = getelementptr inbounds i8, ptr %text, i64 %iter.sroa.0.05
  %_9 = load i8, ptr %_14, align 1, !noundef !3
  %_8 = zext i8 %_9 to i32
  %1 = add i32 %_5, %_8
  %exitcond.not = icmp eq i64 %0, %n
  br i1 %exitcond.not, label %bb3, label %bb2
}

define void @hash_of_each_prefix(ptr noalias noundef nonnull writeonly align 2 captures(none) %out, ptr noalias noundef nonnull readonly align 1 captures(none) %text, i64 noundef %n) unnamed_addr #0 {
start:
  %_113.not = icmp eq i64 %n, 0
  br i1 %_113.not, label %bb3, label %bb2

bb3:
  ret void

bb2:
  %hash.sroa.0.05 = phi i16 [ %1, %bb2 ], [ 0, %start ]
  %iter.sroa.0.04 = phi i64 [ %0, %bb2 ], [ 0, %start ]
  %0 = add nuw i64 %iter.sroa.0.04, 1
  %_7 = mul i16 %hash.sroa.0.05, 31
  %_15 = getelementptr inbounds i8, ptr %text, i64 %iter.sroa.0.04
  %_9 = load i8, ptr %_15, align 1, !noundef !3
  %_8 = zext i8 %_9 to i16
  %1 = add i16 %_7, %_8
  %_21 = getelementptr inbounds i16, ptr %out, i64 %iter.sroa.0.04
  store i16 %1, ptr %_21, align 2
  %exitcond.not = icmp eq i64 %0, %n
  br i1 %exitcond.not, label %bb3, label %bb2
}

define noundef i32 @hash_that_is_not_linear(ptr noalias noundef nonnull readonly align 1 captures(none) %text, i64 noundef %n) unnamed_addr #1 {
start:
  %_83.not = icmp eq i64 %n, 0
  br i1 %_83.not, label %bb3, label %bb2

bb3:
  %hash.sroa.0.0.lcssa = phi i32 [ -2128831035, %start ], [ %1, %bb2 ]
  ret i32 %hash.sroa.0.0.lcssa

bb2:
  %hash.sroa.0.05 = phi i32 [ %1, %bb2 ], [ -2128831035, %start ]
  %iter.sroa.0.04 = phi i64 [ %0, %bb2 ], [ 0, %start ]
  %0 = add nuw i64 %iter.sroa.0.04, 1
  %_12 = getelementptr inbounds i8, ptr %text, i64 %iter.sroa.0.04
  %_7 = load i8, ptr %_12, align 1, !noundef !3
  %_6 = zext i8 %_7 to i32
  %_5 = xor i32 %hash.sroa.0.05, %_6
  %1 = mul i32 %_5, 16777619
  %exitcond.not = icmp eq i64 %0, %n
  br i1 %exitcond.not, label %bb3, label %bb2
}

define noundef i32 @hash_with_any_factor(ptr noalias noundef nonnull readonly align 2 captures(none) %a, i32 noundef %factor, i64 noundef %n) unnamed_addr #1 {
start:
  %_93.not = icmp eq i64 %n, 0
  br i1 %_93.not, label %bb3, label %bb2

bb3:
  %hash.sroa.0.0.lcssa = phi i32 [ 7, %start ], [ %1, %bb2 ]
  ret i32 %hash.sroa.0.0.lcssa

bb2:
  %hash.sroa.0.05 = phi i32 [ %1, %bb2 ], [ 7, %start ]
  %iter.sroa.0.04 = phi i64 [ %0, %bb2 ], [ 0, %start ]
  %0 = add nuw i64 %iter.sroa.0.04, 1
  %_13 = getelementptr inbounds i16, ptr %a, i64 %iter.sroa.0.04
  %_8 = load i16, ptr %_13, align 2, !noundef !3
  %_7 = zext i16 %_8 to i32
  %_6 = add i32 %hash.sroa.0.05, %_7
  %1 = mul i32 %_6, %factor
  %exitcond.not = icmp eq i64 %0, %n
  br i1 %exitcond.not, label %bb3, label %bb2
}

define void @inclusive_sum(ptr noalias noundef nonnull writeonly align 4 captures(none) %out, ptr noalias noundef nonnull readonly align 4 captures(none) %a, i64 noundef %n) unnamed_addr #0 {
start:
  %_93.not = icmp eq i64 %n, 0
  br i1 %_93.not, label %bb3, label %bb2

bb3:
  ret void

bb2:
  %sum.sroa.0.05 = phi i32 [ %1, %bb2 ], [ 5, %start ]
  %iter.sroa.0.04 = phi i64 [ %0, %bb2 ], [ 0, %start ]
  %0 = add nuw i64 %iter.sroa.0.04, 1
  %_13 = getelementptr inbounds i32, ptr %a, i64 %iter.sroa.0.04
  %_7 = load i32, ptr %_13, align 4, !noundef !3
  %1 = add i32 %_7, %sum.sroa.0.05
  %_19 = getelementptr inbounds i32, ptr %out, i64 %iter.sroa.0.04
  store i32 %1, ptr %_19, align 4
  %exitcond.not = icmp eq i64 %0, %n
  br i1 %exitcond.not, label %bb3, label %bb2
}

define noundef i32 @random_numbers(ptr noalias noundef nonnull writeonly align 4 captures(none) %out, i32 noundef %0, i64 noundef %n) unnamed_addr #2 {
start:
  %_84.not = icmp eq i64 %n, 0
  br i1 %_84.not, label %bb3, label %bb2

bb3:
  %state.sroa.0.0.lcssa = phi i32 [ %0, %start ], [ %2, %bb2 ]
  ret i32 %state.sroa.0.0.lcssa

bb2:
  %state.sroa.0.06 = phi i32 [ %2, %bb2 ], [ %0, %start ]
  %iter.sroa.0.05 = phi i64 [ %1, %bb2 ], [ 0, %start ]
  %1 = add nuw i64 %iter.sroa.0.05, 1
  %_6 = mul i32 %state.sroa.0.06, 1664525
  %2 = add i32 %_6, 1013904223
  %_12 = getelementptr inbounds i32, ptr %out, i64 %iter.sroa.0.05
  %3 = lshr i32 %2, 8
  store i32 %3, ptr %_12, align 4
  %exitcond.not = icmp eq i64 %1, %n
  br i1 %exitcond.not, label %bb3, label %bb2
}

define void @running_float_maximum(ptr noalias noundef nonnull writeonly align 4 captures(none) %out, ptr noalias noundef nonnull readonly align 4 captures(none) %a, i64 noundef %n) unnamed_addr #0 {
start:
  %_112.not = icmp eq i64 %n, 0
  br i1 %_112.not, label %bb6, label %bb5

bb6:
  ret void

bb5:
  %iter.sroa.0.04 = phi i64 [ %0, %bb5 ], [ 0, %start ]
  %high.sroa.0.03 = phi float [ %high.sroa.0.1, %bb5 ], [ -0.000000e+00, %start ]
  %0 = add nuw i64 %iter.sroa.0.04, 1
  %_15 = getelementptr inbounds float, ptr %a, i64 %iter.sroa.0.04
  %_7 = load float, ptr %_15, align 4, !noundef !3
  %_6 = fcmp ogt float %_7, %high.sroa.0.03
  %high.sroa.0.1 = select i1 %_6, float %_7, float %high.sroa.0.03
  %_26 = getelementptr inbounds float, ptr %out, i64 %iter.sroa.0.04
  store float %high.sroa.0.1, ptr %_26, align 4
  %exitcond.not = icmp eq i64 %0, %n
  br i1 %exitcond.not, label %bb6, label %bb5
}

define void @running_maximum_that_takes_nan(ptr noalias noundef nonnull writeonly align 4 captures(none) %out, ptr noalias noundef nonnull readonly align 4 captures(none) %a, i64 noundef %n) unnamed_addr #0 {
start:
  %_112.not = icmp eq i64 %n, 0
  br i1 %_112.not, label %bb6, label %bb5

bb6:
  ret void

bb5:
  %high.sroa.0.04 = phi float [ %high.sroa.0.1, %bb5 ], [ -9.000000e+00, %start ]
  %iter.sroa.0.03 = phi i64 [ %0, %bb5 ], [ 0, %start ]
  %0 = add nuw i64 %iter.sroa.0.03, 1
  %_15 = getelementptr inbounds float, ptr %a, i64 %iter.sroa.0.03
  %_9 = load float, ptr %_15, align 4, !noundef !3
  %_7 = fcmp ogt float %high.sroa.0.04, %_9
  %high.sroa.0.1 = select i1 %_7, float %high.sroa.0.04, float %_9
  %_26 = getelementptr inbounds float, ptr %out, i64 %iter.sroa.0.03
  store float %high.sroa.0.1, ptr %_26, align 4
  %exitcond.not = icmp eq i64 %0, %n
  br i1 %exitcond.not, label %bb6, label %bb5
}

define void @running_minimum_of_valid(ptr noalias noundef nonnull writeonly align 4 captures(none) %out, ptr noalias noundef nonnull readonly align 4 captures(none) %a, ptr noalias noundef nonnull readonly align 1 captures(none) %valid, i64 noundef %n) unnamed_addr #0 {
start:
  %_182.not = icmp eq i64 %n, 0
  br i1 %_182.not, label %bb6, label %bb5

bb6:
  ret void

bb5:
  %low.sroa.0.04 = phi float [ %spec.store.select, %bb5 ], [ 0.000000e+00, %start ]
  %iter.sroa.0.03 = phi i64 [ %0, %bb5 ], [ 0, %start ]
  %0 = add nuw i64 %iter.sroa.0.03, 1
  %_22 = getelementptr inbounds float, ptr %out, i64 %iter.sroa.0.03
  store float %low.sroa.0.04, ptr %_22, align 4
  %_28 = getelementptr inbounds float, ptr %a, i64 %iter.sroa.0.03
  %_11 = load float, ptr %_28, align 4, !noundef !3
  %1 = tail call float @llvm.fabs.f32(float %_11)
  %x = fmul float %_11, %1
  %_38 = getelementptr inbounds i8, ptr %valid, i64 %iter.sroa.0.03
  %_15 = load i8, ptr %_38, align 1, !noundef !3
  %_14 = icmp ne i8 %_15, 0
  %_16 = fcmp oge float %low.sroa.0.04, %x
  %_13 = and i1 %_14, %_16
  %spec.store.select = select i1 %_13, float %x, float %low.sroa.0.04
  %exitcond.not = icmp eq i64 %0, %n
  br i1 %exitcond.not, label %bb6, label %bb5
}

define void @suffix_minimum(ptr noalias noundef nonnull writeonly align 4 captures(none) %out, ptr noalias noundef nonnull readonly align 4 captures(none) %a, i64 noundef %0) unnamed_addr #0 personality ptr @rust_eh_personality {
start:
  %_10.not4 = icmp eq i64 %0, 0
  br i1 %_10.not4, label %bb4, label %bb3

bb4:
  ret void

bb3:
  %n.sroa.0.06 = phi i64 [ %_11, %bb3 ], [ %0, %start ]
  %low.sroa.0.05 = phi i32 [ %..i, %bb3 ], [ 2147483647, %start ]
  %_11 = add i64 %n.sroa.0.06, -1
  %_14 = getelementptr inbounds i32, ptr %a, i64 %_11
  %_8 = load i32, ptr %_14, align 4, !noundef !3
  %..i = tail call noundef i32 @llvm.smin.i32(i32 %_8, i32 %low.sroa.0.05)
  %_20 = getelementptr inbounds i32, ptr %out, i64 %_11
  store i32 %..i, ptr %_20, align 4
  %_10.not = icmp eq i64 %_11, 0
  br i1 %_10.not, label %bb4, label %bb3
}

define noundef i32 @sum_of_sums(ptr noalias noundef nonnull readonly align 1 captures(none) %text, i64 noundef %n) unnamed_addr #1 {
start:
  %_115.not = icmp eq i64 %n, 0
  br i1 %_115.not, label %bb3, label %bb2

bb3.loopexit:
  %0 = shl i32 %4, 16
  %1 = xor i32 %0, %3
  br label %bb3

bb3:
  %_0 = phi i32 [ 1, %start ], [ %1, %bb3.loopexit ]
  ret i32 %_0

bb2:
  %low.sroa.0.08 = phi i32 [ %3, %bb2 ], [ 1, %start ]
  %high.sroa.0.07 = phi i32 [ %4, %bb2 ], [ 0, %start ]
  %iter.sroa.0.06 = phi i64 [ %2, %bb2 ], [ 0, %start ]
  %2 = add nuw i64 %iter.sroa.0.06, 1
  %_15 = getelementptr inbounds i8, ptr %text, i64 %iter.sroa.0.06
  %_8 = load i8, ptr %_15, align 1, !noundef !3
  %_7 = zext i8 %_8 to i32
  %3 = add i32 %low.sroa.0.08, %_7
  %4 = add i32 %3, %high.sroa.0.07
  %exitcond.not = icmp eq i64 %2, %n
  br i1 %exitcond.not, label %bb3.loopexit, label %bb2
}

define void @sum_that_starts_over(ptr noalias noundef nonnull writeonly align 2 captures(none) %out, ptr noalias noundef nonnull readonly align 2 captures(none) %a, ptr noalias noundef nonnull readonly align 1 captures(none) %flag, i64 noundef %n) unnamed_addr #0 {
start:
  %_113.not = icmp eq i64 %n, 0
  br i1 %_113.not, label %bb6, label %bb5

bb6:
  ret void

bb5:
  %sum.sroa.0.05 = phi i16 [ %2, %bb5 ], [ 9, %start ]
  %iter.sroa.0.04 = phi i64 [ %0, %bb5 ], [ 0, %start ]
  %0 = add nuw i64 %iter.sroa.0.04, 1
  %_15 = getelementptr inbounds i8, ptr %flag, i64 %iter.sroa.0.04
  %_8 = load i8, ptr %_15, align 1, !noundef !3
  %1 = icmp eq i8 %_8, 0
  %spec.select = select i1 %1, i16 0, i16 %sum.sroa.0.05
  %_21 = getelementptr inbounds i16, ptr %a, i64 %iter.sroa.0.04
  %_9 = load i16, ptr %_21, align 2, !noundef !3
  %2 = add i16 %spec.select, %_9
  %_26 = getelementptr inbounds i16, ptr %out, i64 %iter.sroa.0.04
  store i16 %2, ptr %_26, align 2
  %exitcond.not = icmp eq i64 %0, %n
  br i1 %exitcond.not, label %bb6, label %bb5
}

define void @xor_through_memory(ptr noalias noundef nonnull align 1 captures(none) %a, i64 noundef %n) unnamed_addr #0 {
start:
  %_72 = icmp ugt i64 %n, 1
  br i1 %_72, label %bb2.preheader, label %bb3

bb2.preheader:
  %load_initial = load i8, ptr %a, align 1
  br label %bb2

bb3:
  ret void

bb2:
  %store_forwarded = phi i8 [ %load_initial, %bb2.preheader ], [ %3, %bb2 ]
  %iter.sroa.0.03 = phi i64 [ 1, %bb2.preheader ], [ %0, %bb2 ]
  %0 = add nuw i64 %iter.sroa.0.03, 1
  %1 = getelementptr i8, ptr %a, i64 %iter.sroa.0.03
  %2 = load i8, ptr %1, align 1, !noundef !3
  %3 = xor i8 %2, %store_forwarded
  store i8 %3, ptr %1, align 1
  %exitcond.not = icmp eq i64 %0, %n
  br i1 %exitcond.not, label %bb3, label %bb2
}

declare noundef range(i32 0, 10) i32 @rust_eh_personality(i32 noundef, i32 noundef, i64 noundef, ptr noundef, ptr noundef) unnamed_addr #3

declare float @llvm.fabs.f32(float) #4

declare i32 @llvm.smin.i32(i32, i32) #5

attributes #0 = { nofree norecurse nosync nounwind nonlazybind memory(argmem: readwrite) uwtable "probe-stack"="inline-asm" "target-cpu"="x86-64" }
attributes #1 = { nofree norecurse nosync nounwind nonlazybind memory(argmem: read) uwtable "probe-stack"="inline-asm" "target-cpu"="x86-64" }
attributes #2 = { nofree norecurse nosync nounwind nonlazybind memory(argmem: write) uwtable "probe-stack"="inline-asm" "target-cpu"="x86-64" }
attributes #3 = { nounwind nonlazybind uwtable "probe-stack"="inline-asm" "target-cpu"="x86-64" }
attributes #4 = { mustprogress nocallback nocreateundeforpoison nofree nosync nounwind speculatable willreturn memory(none) }
attributes #5 = { nocallback nocreateundeforpoison nofree nosync nounwind speculatable willreturn memory(none) }

!llvm.module.flags = !{!0, !1}
!llvm.ident = !{!2}

!0 = !{i32 8, !"PIC Level", i32 2}
!1 = !{i32 2, !"RtLibUseGOT", i32 1}
!2 = !{!"rustc version 1.95.0 (59807616e 2026-04-14)"}
!3 = !{}
