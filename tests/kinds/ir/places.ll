; Written by tests/kinds/regenerate, from source with the Adler-32 checksum 61100e39.
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

@alloc_f27c91ec91c5a0660ba00b4219598bd0 = private unnamed_addr constant [16 x i8] c"0123456789abcdef", align 1
@switch.table.match_of_constants = private unnamed_addr constant [5 x i32] [i32 31, i32 28, i32 7, i32 30, i32 -5], align 4

define void @clamped_at_both_edges(ptr noalias noundef nonnull writeonly align 2 captures(none) %out, ptr noalias noundef nonnull readonly align 2 captures(none) %a, i64 noundef %n) unnamed_addr #0 personality ptr @rust_eh_personality {
start:
  %_153 = icmp sgt i64 %n, 0
  br i1 %_153, label %bb4.lr.ph, label %bb5

bb4.lr.ph:
  %_14 = add nsw i64 %n, -1
  %_7.peel = load i16, ptr %a, align 2, !noundef !3
  %_6.peel = shl i16 %_7.peel, 1
  %0 = tail call i64 @llvm.umin.i64(i64 %_14, i64 2)
  %_34.peel = getelementptr inbounds nuw i16, ptr %a, i64 %0
  %_11.peel = load i16, ptr %_34.peel, align 2, !noundef !3
  %1 = add i16 %_6.peel, %_11.peel
  store i16 %1, ptr %out, align 2
  %exitcond.peel.not = icmp eq i64 %n, 1
  br i1 %exitcond.peel.not, label %bb5, label %bb4

bb5:
  ret void

bb4:
  %iter.sroa.0.04 = phi i64 [ %2, %bb4 ], [ 1, %bb4.lr.ph ]
  %2 = add nuw nsw i64 %iter.sroa.0.04, 1
  %3 = getelementptr i16, ptr %a, i64 %iter.sroa.0.04
  %_22 = getelementptr i8, ptr %3, i64 -2
  %_7 = load i16, ptr %_22, align 2, !noundef !3
  %_10 = load i16, ptr %3, align 2, !noundef !3
  %_6 = add i16 %_10, %_7
  %_13 = add nuw i64 %iter.sroa.0.04, 2
  %..i2 = tail call noundef i64 @llvm.smin.i64(i64 %_14, i64 %_13)
  %_34 = getelementptr inbounds i16, ptr %a, i64 %..i2
  %_11 = load i16, ptr %_34, align 2, !noundef !3
  %_40 = getelementptr inbounds nuw i16, ptr %out, i64 %iter.sroa.0.04
  %4 = add i16 %_6, %_11
  store i16 %4, ptr %_40, align 2
  %exitcond.not = icmp eq i64 %2, %n
  br i1 %exitcond.not, label %bb5, label %bb4, !llvm.loop !4
}

define void @conditional_mixing(ptr noalias noundef nonnull align 4 captures(none) %product, ptr noalias noundef nonnull readonly align 4 captures(none) %a, i64 noundef %n) unnamed_addr #0 {
start:
  %_112.not = icmp eq i64 %n, 0
  br i1 %_112.not, label %bb6, label %bb5

bb6:
  ret void

bb5:
  %iter.sroa.0.03 = phi i64 [ %0, %bb4 ], [ 0, %start ]
  %0 = add nuw i64 %iter.sroa.0.03, 1
  %_15 = getelementptr inbounds i32, ptr %a, i64 %iter.sroa.0.03
  %_7 = load i32, ptr %_15, align 4, !noundef !3
  %_6 = icmp ugt i32 %_7, 9
  br i1 %_6, label %bb2, label %bb4

bb2:
  %_9 = load i32, ptr %product, align 4, !noundef !3
  %_8 = lshr i32 %_9, 1
  %1 = xor i32 %_8, %_7
  store i32 %1, ptr %product, align 4
  br label %bb4

bb4:
  %exitcond.not = icmp eq i64 %0, %n
  br i1 %exitcond.not, label %bb6, label %bb5
}

define void @conditional_sum(ptr noalias noundef nonnull align 4 captures(none) %total, ptr noalias noundef nonnull readonly align 4 captures(none) %a, i64 noundef %n) unnamed_addr #0 {
start:
  %_102.not = icmp eq i64 %n, 0
  br i1 %_102.not, label %bb6, label %bb5

bb6:
  ret void

bb5:
  %iter.sroa.0.03 = phi i64 [ %0, %bb4 ], [ 0, %start ]
  %0 = add nuw i64 %iter.sroa.0.03, 1
  %_14 = getelementptr inbounds i32, ptr %a, i64 %iter.sroa.0.03
  %_7 = load i32, ptr %_14, align 4, !noundef !3
  %_6 = icmp sgt i32 %_7, 0
  br i1 %_6, label %bb2, label %bb4

bb2:
  %_8 = mul i32 %_7, 3
  %1 = load i32, ptr %total, align 4, !noundef !3
  %2 = add i32 %1, %_8
  store i32 %2, ptr %total, align 4
  br label %bb4

bb4:
  %exitcond.not = icmp eq i64 %0, %n
  br i1 %exitcond.not, label %bb6, label %bb5
}

define void @error_flag(ptr noalias noundef nonnull writeonly align 4 captures(none) %out, ptr noalias noundef nonnull writeonly align 1 captures(none) %failed, ptr noalias noundef nonnull readonly align 4 captures(none) %a, ptr noalias noundef nonnull readonly align 4 captures(none) %b, i64 noundef %n) unnamed_addr #0 {
start:
  %_122.not = icmp eq i64 %n, 0
  br i1 %_122.not, label %bb7, label %bb6

bb7:
  ret void

bb6:
  %iter.sroa.0.03 = phi i64 [ %0, %bb5 ], [ 0, %start ]
  %0 = add nuw i64 %iter.sroa.0.03, 1
  %_16 = getelementptr inbounds i32, ptr %b, i64 %iter.sroa.0.03
  %_8 = load i32, ptr %_16, align 4, !noundef !3
  %1 = icmp eq i32 %_8, 0
  br i1 %1, label %bb2, label %bb4

bb2:
  store i8 1, ptr %failed, align 1
  br label %bb5

bb5:
  %exitcond.not = icmp eq i64 %0, %n
  br i1 %exitcond.not, label %bb7, label %bb6

bb4:
  %_26 = getelementptr inbounds i32, ptr %a, i64 %iter.sroa.0.03
  %_9 = load i32, ptr %_26, align 4, !noundef !3
  %_36 = getelementptr inbounds i32, ptr %out, i64 %iter.sroa.0.03
  %2 = udiv i32 %_9, %_8
  store i32 %2, ptr %_36, align 4
  br label %bb5
}

define void @field_between_two(ptr noalias noundef nonnull align 4 captures(none) %out, ptr noalias noundef nonnull readonly align 4 captures(none) %fields, ptr noalias noundef nonnull readonly align 4 captures(none) %a, i64 noundef %n) unnamed_addr #0 {
start:
  %_132.not = icmp eq i64 %n, 0
  br i1 %_132.not, label %bb6, label %bb5.lr.ph

bb5.lr.ph:
  %_9 = load i32, ptr %fields, align 4, !noundef !3
  %_42 = getelementptr inbounds nuw i8, ptr %fields, i64 8
  %_27 = getelementptr inbounds nuw i8, ptr %fields, i64 4
  br label %bb5

bb6:
  ret void

bb5:
  %iter.sroa.0.03 = phi i64 [ 0, %bb5.lr.ph ], [ %0, %bb4 ]
  %0 = add nuw i64 %iter.sroa.0.03, 1
  %_17 = getelementptr inbounds i32, ptr %a, i64 %iter.sroa.0.03
  %_8 = load i32, ptr %_17, align 4, !noundef !3
  %_7 = icmp sgt i32 %_8, %_9
  %_37 = getelementptr inbounds i32, ptr %out, i64 %iter.sroa.0.03
  br i1 %_7, label %bb2, label %bb3

bb3:
  %_12 = load i32, ptr %_42, align 4, !noundef !3
  %1 = load i32, ptr %_37, align 4, !noundef !3
  %2 = sub i32 %1, %_12
  br label %bb4

bb2:
  %_10 = load i32, ptr %_27, align 4, !noundef !3
  %3 = mul i32 %_10, %_8
  br label %bb4

bb4:
  %.sink = phi i32 [ %3, %bb2 ], [ %2, %bb3 ]
  store i32 %.sink, ptr %_37, align 4
  %exitcond.not = icmp eq i64 %0, %n
  br i1 %exitcond.not, label %bb6, label %bb5
}

define void @field_beyond_the_end(ptr noalias noundef nonnull writeonly align 4 captures(none) %out, ptr noalias noundef nonnull readonly align 4 captures(none) %fields, ptr noalias noundef nonnull readonly align 4 captures(none) %a, i64 noundef %n) unnamed_addr #0 {
start:
  %_122.not = icmp eq i64 %n, 0
  br i1 %_122.not, label %bb6, label %bb5.lr.ph

bb5.lr.ph:
  %_9 = load i32, ptr %fields, align 4, !noundef !3
  %_26 = getelementptr inbounds nuw i8, ptr %fields, i64 4
  br label %bb5

bb6:
  ret void

bb5:
  %iter.sroa.0.03 = phi i64 [ 0, %bb5.lr.ph ], [ %0, %bb4 ]
  %0 = add nuw i64 %iter.sroa.0.03, 1
  %_16 = getelementptr inbounds i32, ptr %a, i64 %iter.sroa.0.03
  %_8 = load i32, ptr %_16, align 4, !noundef !3
  %_7 = icmp sgt i32 %_8, %_9
  br i1 %_7, label %bb2, label %bb4

bb2:
  %_10 = load i32, ptr %_26, align 4, !noundef !3
  %_36 = getelementptr inbounds i32, ptr %out, i64 %iter.sroa.0.03
  %1 = mul i32 %_10, %_8
  store i32 %1, ptr %_36, align 4
  br label %bb4

bb4:
  %exitcond.not = icmp eq i64 %0, %n
  br i1 %exitcond.not, label %bb6, label %bb5
}

define void @hexadecimal_digits(ptr noalias noundef nonnull writeonly align 1 captures(none) %out, ptr noalias noundef nonnull readonly align 1 captures(none) %a, i64 noundef %n) unnamed_addr #0 {
start:
  %_122.not = icmp eq i64 %n, 0
  br i1 %_122.not, label %bb4, label %bb2

bb4:
  ret void

bb2:
  %iter.sroa.0.03 = phi i64 [ %0, %bb2 ], [ 0, %start ]
  %_16 = getelementptr inbounds i8, ptr %a, i64 %iter.sroa.0.03
  %_10 = load i8, ptr %_16, align 1, !noundef !3
  %_9 = lshr i8 %_10, 4
  %_8 = zext nneg i8 %_9 to i64
  %0 = add nuw i64 %iter.sroa.0.03, 1
  %1 = getelementptr inbounds nuw i8, ptr @alloc_f27c91ec91c5a0660ba00b4219598bd0, i64 %_8
  %_6 = load i8, ptr %1, align 1, !noundef !3
  %_22 = getelementptr inbounds i8, ptr %out, i64 %iter.sroa.0.03
  store i8 %_6, ptr %_22, align 1
  %exitcond.not = icmp eq i64 %0, %n
  br i1 %exitcond.not, label %bb4, label %bb2
}

define void @key_that_repeats(ptr noalias noundef nonnull writeonly align 1 captures(none) %out, ptr noalias noundef nonnull readonly align 1 captures(none) %a, ptr noalias noundef nonnull readonly align 1 captures(none) %key, i64 noundef %first, i64 noundef %n) unnamed_addr #0 {
start:
  %_122.not = icmp eq i64 %n, 0
  br i1 %_122.not, label %bb3, label %bb2

bb3:
  ret void

bb2:
  %iter.sroa.0.03 = phi i64 [ %0, %bb2 ], [ 0, %start ]
  %0 = add nuw i64 %iter.sroa.0.03, 1
  %_16 = getelementptr inbounds i8, ptr %a, i64 %iter.sroa.0.03
  %_8 = load i8, ptr %_16, align 1, !noundef !3
  %_11 = add i64 %iter.sroa.0.03, %first
  %_10 = and i64 %_11, 3
  %_22 = getelementptr inbounds nuw i8, ptr %key, i64 %_10
  %_9 = load i8, ptr %_22, align 1, !noundef !3
  %_28 = getelementptr inbounds i8, ptr %out, i64 %iter.sroa.0.03
  %1 = xor i8 %_9, %_8
  store i8 %1, ptr %_28, align 1
  %exitcond.not = icmp eq i64 %0, %n
  br i1 %exitcond.not, label %bb3, label %bb2
}

define void @last_position(ptr noalias noundef nonnull writeonly align 4 captures(none) %found, ptr noalias noundef nonnull readonly align 2 captures(none) %a, i32 noundef %n) unnamed_addr #0 {
start:
  %_72.not = icmp eq i32 %n, 0
  br i1 %_72.not, label %bb6, label %bb5.preheader

bb5.preheader:
  %wide.trip.count = zext i32 %n to i64
  br label %bb5

bb6:
  ret void

bb5:
  %indvars.iv = phi i64 [ 0, %bb5.preheader ], [ %indvars.iv.next, %bb4 ]
  %indvars.iv.next = add nuw nsw i64 %indvars.iv, 1
  %_11 = getelementptr inbounds nuw i16, ptr %a, i64 %indvars.iv
  %_6 = load i16, ptr %_11, align 2, !noundef !3
  %0 = icmp eq i16 %_6, 0
  br i1 %0, label %bb2, label %bb4

bb2:
  %1 = trunc nuw i64 %indvars.iv to i32
  store i32 %1, ptr %found, align 4
  br label %bb4

bb4:
  %exitcond.not = icmp eq i64 %indvars.iv.next, %wide.trip.count
  br i1 %exitcond.not, label %bb6, label %bb5
}

define void @match_of_constants(ptr noalias noundef nonnull writeonly align 4 captures(none) %out, ptr noalias noundef nonnull readonly align 1 captures(none) %month, i64 noundef %n) unnamed_addr #0 {
start:
  %_72.not = icmp eq i64 %n, 0
  br i1 %_72.not, label %bb10, label %bb9

bb10:
  ret void

bb9:
  %iter.sroa.0.03 = phi i64 [ %0, %bb8 ], [ 0, %start ]
  %0 = add nuw i64 %iter.sroa.0.03, 1
  %_11 = getelementptr inbounds i8, ptr %month, i64 %iter.sroa.0.03
  %1 = load i8, ptr %_11, align 1, !noundef !3
  %2 = icmp ult i8 %1, 5
  br i1 %2, label %switch.lookup, label %bb8

switch.lookup:
  %3 = zext nneg i8 %1 to i64
  %switch.gep = getelementptr inbounds nuw i32, ptr @switch.table.match_of_constants, i64 %3
  %switch.load = load i32, ptr %switch.gep, align 4
  br label %bb8

bb8:
  %_6.sroa.0.0 = phi i32 [ 0, %bb9 ], [ %switch.load, %switch.lookup ]
  %_17 = getelementptr inbounds i32, ptr %out, i64 %iter.sroa.0.03
  store i32 %_6.sroa.0.0, ptr %_17, align 4
  %exitcond.not = icmp eq i64 %0, %n
  br i1 %exitcond.not, label %bb10, label %bb9
}

define void @maximum(ptr noalias noundef nonnull align 4 captures(none) %high, ptr noalias noundef nonnull readonly align 4 captures(none) %a, i64 noundef %n) unnamed_addr #0 {
start:
  %_102.not = icmp eq i64 %n, 0
  br i1 %_102.not, label %bb6, label %bb5.lr.ph

bb5.lr.ph:
  %high.promoted = load float, ptr %high, align 4
  br label %bb5

bb6:
  ret void

bb5:
  %_75 = phi float [ %high.promoted, %bb5.lr.ph ], [ %_74, %bb4 ]
  %iter.sroa.0.03 = phi i64 [ 0, %bb5.lr.ph ], [ %0, %bb4 ]
  %0 = add nuw i64 %iter.sroa.0.03, 1
  %_14 = getelementptr inbounds float, ptr %a, i64 %iter.sroa.0.03
  %_7 = load float, ptr %_14, align 4, !noundef !3
  %_6 = fcmp ogt float %_7, %_75
  br i1 %_6, label %bb2, label %bb4

bb2:
  store float %_7, ptr %high, align 4
  br label %bb4

bb4:
  %_74 = phi float [ %_75, %bb5 ], [ %_7, %bb2 ]
  %exitcond.not = icmp eq i64 %0, %n
  br i1 %exitcond.not, label %bb6, label %bb5
}

define void @next_with_a_wrap(ptr noalias noundef nonnull writeonly align 4 captures(none) %out, ptr noalias noundef nonnull readonly align 4 captures(none) %a, i64 noundef %end, i64 noundef %n) unnamed_addr #0 {
start:
  %_122.not = icmp eq i64 %n, 0
  br i1 %_122.not, label %bb6, label %bb5

bb6:
  ret void

bb5:
  %iter.sroa.0.03 = phi i64 [ %0, %bb5 ], [ 0, %start ]
  %0 = add nuw i64 %iter.sroa.0.03, 1
  %_9 = icmp eq i64 %iter.sroa.0.03, %end
  %. = select i1 %_9, i64 0, i64 %0
  %_16 = getelementptr inbounds float, ptr %a, i64 %.
  %_7 = load float, ptr %_16, align 4, !noundef !3
  %1 = tail call i64 @llvm.usub.sat.i64(i64 %iter.sroa.0.03, i64 3)
  %_22 = getelementptr inbounds float, ptr %a, i64 %1
  %_10 = load float, ptr %_22, align 4, !noundef !3
  %_28 = getelementptr inbounds float, ptr %out, i64 %iter.sroa.0.03
  %2 = fsub float %_7, %_10
  store float %2, ptr %_28, align 4
  %exitcond.not = icmp eq i64 %0, %n
  br i1 %exitcond.not, label %bb6, label %bb5
}

define void @one_of_two_fields(ptr noalias noundef nonnull writeonly align 4 captures(none) %out, ptr noalias noundef nonnull readonly align 4 captures(none) %fields, ptr noalias noundef nonnull readonly align 4 captures(none) %a, i64 noundef %n) unnamed_addr #0 {
start:
  %_122.not = icmp eq i64 %n, 0
  br i1 %_122.not, label %bb6, label %bb5.lr.ph

bb5.lr.ph:
  %_11 = load i32, ptr %fields, align 4, !noundef !3
  br label %bb5

bb6:
  ret void

bb5:
  %iter.sroa.0.03 = phi i64 [ 0, %bb5.lr.ph ], [ %0, %bb5 ]
  %0 = add nuw i64 %iter.sroa.0.03, 1
  %_16 = getelementptr inbounds i32, ptr %a, i64 %iter.sroa.0.03
  %_10 = load i32, ptr %_16, align 4, !noundef !3
  %_9 = icmp sgt i32 %_10, %_11
  %. = select i1 %_9, i64 1, i64 2
  %_26 = getelementptr inbounds nuw i32, ptr %fields, i64 %.
  %_7 = load i32, ptr %_26, align 4, !noundef !3
  %_32 = getelementptr inbounds i32, ptr %out, i64 %iter.sroa.0.03
  store i32 %_7, ptr %_32, align 4
  %exitcond.not = icmp eq i64 %0, %n
  br i1 %exitcond.not, label %bb6, label %bb5
}

define void @pattern_longer_than_the_loop(ptr noalias noundef nonnull align 4 captures(none) %out, ptr noalias noundef nonnull readonly align 4 captures(none) %gain, i32 noundef %n) unnamed_addr #0 {
start:
  %_82.not = icmp eq i32 %n, 0
  br i1 %_82.not, label %bb3, label %bb2.preheader

bb2.preheader:
  %wide.trip.count = zext i32 %n to i64
  br label %bb2

bb3:
  ret void

bb2:
  %indvars.iv = phi i64 [ 0, %bb2.preheader ], [ %indvars.iv.next, %bb2 ]
  %indvars.iv.next = add nuw nsw i64 %indvars.iv, 1
  %_7 = and i64 %indvars.iv, 7
  %_12 = getelementptr inbounds nuw float, ptr %gain, i64 %_7
  %_6 = load float, ptr %_12, align 4, !noundef !3
  %_18 = getelementptr inbounds nuw float, ptr %out, i64 %indvars.iv
  %0 = load float, ptr %_18, align 4, !noundef !3
  %1 = fmul float %_6, %0
  store float %1, ptr %_18, align 4
  %exitcond.not = icmp eq i64 %indvars.iv.next, %wide.trip.count
  br i1 %exitcond.not, label %bb3, label %bb2
}

define void @sum_that_is_never_touched(ptr noalias noundef nonnull align 8 captures(none) %total, ptr noalias noundef nonnull readonly align 8 captures(none) %a, i64 noundef %n) unnamed_addr #0 {
start:
  %_92.not = icmp eq i64 %n, 0
  br i1 %_92.not, label %bb6, label %bb5

bb6:
  ret void

bb5:
  %iter.sroa.0.03 = phi i64 [ %0, %bb4 ], [ 0, %start ]
  %0 = add nuw i64 %iter.sroa.0.03, 1
  %_13 = getelementptr inbounds i64, ptr %a, i64 %iter.sroa.0.03
  %_7 = load i64, ptr %_13, align 8, !noundef !3
  %_6 = icmp sgt i64 %_7, 0
  br i1 %_6, label %bb2, label %bb4

bb2:
  %1 = load i64, ptr %total, align 8, !noundef !3
  %2 = sub i64 %1, %_7
  store i64 %2, ptr %total, align 8
  br label %bb4

bb4:
  %exitcond.not = icmp eq i64 %0, %n
  br i1 %exitcond.not, label %bb6, label %bb5
}

declare noundef range(i32 0, 10) i32 @rust_eh_personality(i32 noundef, i32 noundef, i64 noundef, ptr noundef, ptr noundef) unnamed_addr #1

declare i64 @llvm.usub.sat.i64(i64, i64) #2

declare i64 @llvm.smin.i64(i64, i64) #3

declare i64 @llvm.umin.i64(i64, i64) #3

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
!4 = distinct !{!4, !5}
!5 = !{!"llvm.loop.peeled.count", i32 1}
