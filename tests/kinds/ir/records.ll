; Written by tests/kinds/regenerate, from source with the Adler-32 checksum c4c7ecdf.
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

define void @butterfly(ptr noalias noundef nonnull align 4 captures(none) %a, i64 noundef %n) unnamed_addr #0 {
start:
  %_132.not = icmp eq i64 %n, 0
  br i1 %_132.not, label %bb3, label %bb2

bb3:
  ret void

bb2:
  %iter.sroa.0.03 = phi i64 [ %0, %bb2 ], [ 0, %start ]
  %0 = add nuw i64 %iter.sroa.0.03, 1
  %_17.idx = shl i64 %iter.sroa.0.03, 3
  %_17 = getelementptr inbounds i8, ptr %a, i64 %_17.idx
  %_6 = load float, ptr %_17, align 4, !noundef !3
  %_23 = getelementptr i8, ptr %_17, i64 4
  %_8 = load float, ptr %_23, align 4, !noundef !3
  %_5 = fadd float %_6, %_8
  %_10 = fsub float %_6, %_8
  store float %_5, ptr %_17, align 4
  store float %_10, ptr %_23, align 4
  %exitcond.not = icmp eq i64 %0, %n
  br i1 %exitcond.not, label %bb3, label %bb2
}

define void @complex_product(ptr noalias noundef nonnull writeonly align 8 captures(none) %out, ptr noalias noundef nonnull readonly align 8 captures(none) %a, ptr noalias noundef nonnull readonly align 8 captures(none) %b, i64 noundef %n) unnamed_addr #0 {
start:
  %_172.not = icmp eq i64 %n, 0
  br i1 %_172.not, label %bb3, label %bb2

bb3:
  ret void

bb2:
  %iter.sroa.0.03 = phi i64 [ %0, %bb2 ], [ 0, %start ]
  %0 = add nuw i64 %iter.sroa.0.03, 1
  %_8 = shl i64 %iter.sroa.0.03, 1
  %_21 = getelementptr inbounds double, ptr %a, i64 %_8
  %p = load double, ptr %_21, align 8, !noundef !3
  %_10 = or disjoint i64 %_8, 1
  %_27 = getelementptr inbounds double, ptr %a, i64 %_10
  %q = load double, ptr %_27, align 8, !noundef !3
  %_33 = getelementptr inbounds double, ptr %b, i64 %_8
  %r = load double, ptr %_33, align 8, !noundef !3
  %_38 = getelementptr inbounds double, ptr %b, i64 %_10
  %s = load double, ptr %_38, align 8, !noundef !3
  %_13 = fmul double %p, %r
  %_14 = fmul double %q, %s
  %_43 = getelementptr inbounds double, ptr %out, i64 %_8
  %1 = fsub double %_13, %_14
  store double %1, ptr %_43, align 8
  %_15 = fmul double %p, %s
  %_16 = fmul double %q, %r
  %_48 = getelementptr inbounds double, ptr %out, i64 %_10
  %2 = fadd double %_16, %_15
  store double %2, ptr %_48, align 8
  %exitcond.not = icmp eq i64 %0, %n
  br i1 %exitcond.not, label %bb3, label %bb2
}

define noundef i32 @field_that_is_summed_too(ptr noalias noundef nonnull writeonly align 4 captures(none) %out, ptr noalias noundef nonnull readonly align 4 captures(none) %a, i64 noundef %n) unnamed_addr #0 {
start:
  %_133.not = icmp eq i64 %n, 0
  br i1 %_133.not, label %bb3, label %bb2

bb3:
  %sum.sroa.0.0.lcssa = phi i32 [ 0, %start ], [ %1, %bb2 ]
  ret i32 %sum.sroa.0.0.lcssa

bb2:
  %sum.sroa.0.05 = phi i32 [ %1, %bb2 ], [ 0, %start ]
  %iter.sroa.0.04 = phi i64 [ %0, %bb2 ], [ 0, %start ]
  %0 = add nuw i64 %iter.sroa.0.04, 1
  %_8 = shl i64 %iter.sroa.0.04, 1
  %_17 = getelementptr inbounds i32, ptr %a, i64 %_8
  %_7 = load i32, ptr %_17, align 4, !noundef !3
  %_6 = mul i32 %_7, 3
  %_11 = or disjoint i64 %_8, 1
  %_23 = getelementptr inbounds i32, ptr %a, i64 %_11
  %_10 = load i32, ptr %_23, align 4, !noundef !3
  %_9 = mul i32 %_10, 5
  %_29 = getelementptr inbounds i32, ptr %out, i64 %_8
  store i32 %_6, ptr %_29, align 4
  %_34 = getelementptr inbounds i32, ptr %out, i64 %_11
  store i32 %_9, ptr %_34, align 4
  %1 = add i32 %_7, %sum.sroa.0.05
  %exitcond.not = icmp eq i64 %0, %n
  br i1 %exitcond.not, label %bb3, label %bb2
}

define void @field_that_scales_both(ptr noalias noundef nonnull align 8 captures(none) %a, i64 noundef %n) unnamed_addr #0 {
start:
  %_132.not = icmp eq i64 %n, 0
  br i1 %_132.not, label %bb3, label %bb2

bb3:
  ret void

bb2:
  %iter.sroa.0.03 = phi i64 [ %0, %bb2 ], [ 0, %start ]
  %0 = add nuw i64 %iter.sroa.0.03, 1
  %_17.idx = shl i64 %iter.sroa.0.03, 4
  %_17 = getelementptr inbounds i8, ptr %a, i64 %_17.idx
  %_6 = load double, ptr %_17, align 8, !noundef !3
  %_23 = getelementptr i8, ptr %_17, i64 8
  %_8 = load double, ptr %_23, align 8, !noundef !3
  %_5 = fmul double %_6, %_8
  %_10 = fmul double %_8, %_8
  store double %_5, ptr %_17, align 8
  store double %_10, ptr %_23, align 8
  %exitcond.not = icmp eq i64 %0, %n
  br i1 %exitcond.not, label %bb3, label %bb2
}

define void @fields_that_change_places(ptr noalias noundef nonnull writeonly align 4 captures(none) %out, ptr noalias noundef nonnull readonly align 4 captures(none) %a, i64 noundef %n) unnamed_addr #0 {
start:
  %_122.not = icmp eq i64 %n, 0
  br i1 %_122.not, label %bb3, label %bb2

bb3:
  ret void

bb2:
  %iter.sroa.0.03 = phi i64 [ %0, %bb2 ], [ 0, %start ]
  %0 = add nuw i64 %iter.sroa.0.03, 1
  %_9 = shl i64 %iter.sroa.0.03, 1
  %_8 = or disjoint i64 %_9, 1
  %_16 = getelementptr inbounds i32, ptr %a, i64 %_8
  %_7 = load i32, ptr %_16, align 4, !noundef !3
  %_6 = add i32 %_7, 1
  %_22 = getelementptr inbounds i32, ptr %a, i64 %_9
  %_11 = load i32, ptr %_22, align 4, !noundef !3
  %_10 = add i32 %_11, 1
  %_28 = getelementptr inbounds i32, ptr %out, i64 %_9
  store i32 %_6, ptr %_28, align 4
  %_33 = getelementptr inbounds i32, ptr %out, i64 %_8
  store i32 %_10, ptr %_33, align 4
  %exitcond.not = icmp eq i64 %0, %n
  br i1 %exitcond.not, label %bb3, label %bb2
}

define void @gain_for_each_channel(ptr noalias noundef nonnull writeonly align 4 captures(none) %out, ptr noalias noundef nonnull readonly align 4 captures(none) %a, ptr noalias noundef nonnull readonly align 4 captures(none) %gain, i64 noundef %n) unnamed_addr #0 {
start:
  %_135.not = icmp eq i64 %n, 0
  br i1 %_135.not, label %bb4, label %bb3

bb1.loopexit:
  %0 = add nuw i64 %iter.sroa.0.06, 1
  %exitcond7.not = icmp eq i64 %0, %n
  br i1 %exitcond7.not, label %bb4, label %bb3

bb4:
  ret void

bb3:
  %iter.sroa.0.06 = phi i64 [ %0, %bb1.loopexit ], [ 0, %start ]
  %_11 = mul i64 %iter.sroa.0.06, 3
  br label %bb5

bb5:
  %iter1.sroa.0.04 = phi i64 [ 0, %bb3 ], [ %1, %bb5 ]
  %1 = add nuw nsw i64 %iter1.sroa.0.04, 1
  %_10 = add i64 %iter1.sroa.0.04, %_11
  %_21 = getelementptr inbounds float, ptr %a, i64 %_10
  %_9 = load float, ptr %_21, align 4, !noundef !3
  %_27 = getelementptr inbounds nuw float, ptr %gain, i64 %iter1.sroa.0.04
  %_12 = load float, ptr %_27, align 4, !noundef !3
  %_33 = getelementptr inbounds float, ptr %out, i64 %_10
  %2 = fmul float %_9, %_12
  store float %2, ptr %_33, align 4
  %exitcond.not = icmp eq i64 %1, 3
  br i1 %exitcond.not, label %bb1.loopexit, label %bb5
}

define void @limit_for_each_field(ptr noalias noundef nonnull writeonly align 1 captures(none) %out, ptr noalias noundef nonnull readonly align 1 captures(none) %a, i64 noundef %n) unnamed_addr #0 {
start:
  %_162.not = icmp eq i64 %n, 0
  br i1 %_162.not, label %bb9, label %bb8

bb9:
  ret void

bb8:
  %iter.sroa.0.03 = phi i64 [ %0, %bb8 ], [ 0, %start ]
  %0 = add nuw i64 %iter.sroa.0.03, 1
  %_9 = shl i64 %iter.sroa.0.03, 1
  %_20 = getelementptr inbounds i8, ptr %a, i64 %_9
  %_8 = load i8, ptr %_20, align 1, !noundef !3
  %_7 = icmp ugt i8 %_8, 90
  %1 = udiv i8 %_8, 3
  %_6.sroa.0.0 = select i1 %_7, i8 %1, i8 7
  %_31 = getelementptr inbounds i8, ptr %out, i64 %_9
  store i8 %_6.sroa.0.0, ptr %_31, align 1
  %_14 = or disjoint i64 %_9, 1
  %_36 = getelementptr inbounds i8, ptr %a, i64 %_14
  %_13 = load i8, ptr %_36, align 1, !noundef !3
  %_12 = icmp ugt i8 %_13, -56
  %2 = udiv i8 %_13, 3
  %_11.sroa.0.0 = select i1 %_12, i8 %2, i8 9
  %_47 = getelementptr inbounds i8, ptr %out, i64 %_14
  store i8 %_11.sroa.0.0, ptr %_47, align 1
  %exitcond.not = icmp eq i64 %0, %n
  br i1 %exitcond.not, label %bb9, label %bb8
}

define void @mean_of_signed_fields(ptr noalias noundef nonnull writeonly align 2 captures(none) %out, ptr noalias noundef nonnull readonly align 2 captures(none) %a, i64 noundef %n) unnamed_addr #0 {
start:
  %_142.not = icmp eq i64 %n, 0
  br i1 %_142.not, label %bb3, label %bb2

bb3:
  ret void

bb2:
  %iter.sroa.0.03 = phi i64 [ %0, %bb2 ], [ 0, %start ]
  %0 = add nuw i64 %iter.sroa.0.03, 1
  %_18.idx = shl i64 %iter.sroa.0.03, 2
  %_18 = getelementptr inbounds i8, ptr %a, i64 %_18.idx
  %_9 = load i16, ptr %_18, align 2, !noundef !3
  %_8 = sext i16 %_9 to i32
  %_24 = getelementptr i8, ptr %_18, i64 2
  %_12 = load i16, ptr %_24, align 2, !noundef !3
  %_11 = sext i16 %_12 to i32
  %_7 = add nsw i32 %_11, %_8
  %_6 = lshr i32 %_7, 1
  %_30 = getelementptr inbounds i16, ptr %out, i64 %iter.sroa.0.03
  %1 = trunc i32 %_6 to i16
  store i16 %1, ptr %_30, align 2
  %exitcond.not = icmp eq i64 %0, %n
  br i1 %exitcond.not, label %bb3, label %bb2
}

define void @one_field_negated(ptr noalias noundef nonnull writeonly align 4 captures(none) %out, ptr noalias noundef nonnull readonly align 4 captures(none) %a, i64 noundef %n) unnamed_addr #0 {
start:
  %_112.not = icmp eq i64 %n, 0
  br i1 %_112.not, label %bb3, label %bb2

bb3:
  ret void

bb2:
  %iter.sroa.0.03 = phi i64 [ %0, %bb2 ], [ 0, %start ]
  %0 = add nuw i64 %iter.sroa.0.03, 1
  %_7 = shl i64 %iter.sroa.0.03, 1
  %_15 = getelementptr inbounds float, ptr %a, i64 %_7
  %_6 = load float, ptr %_15, align 4, !noundef !3
  %_10 = or disjoint i64 %_7, 1
  %_21 = getelementptr inbounds float, ptr %a, i64 %_10
  %_9 = load float, ptr %_21, align 4, !noundef !3
  %_8 = fneg float %_9
  %_27 = getelementptr inbounds float, ptr %out, i64 %_7
  store float %_6, ptr %_27, align 4
  %_32 = getelementptr inbounds float, ptr %out, i64 %_10
  store float %_8, ptr %_32, align 4
  %exitcond.not = icmp eq i64 %0, %n
  br i1 %exitcond.not, label %bb3, label %bb2
}

define void @other_divisors(ptr noalias noundef nonnull writeonly align 2 captures(none) %out, ptr noalias noundef nonnull readonly align 2 captures(none) %a, i64 noundef %n) unnamed_addr #0 {
start:
  %_122.not = icmp eq i64 %n, 0
  br i1 %_122.not, label %bb3, label %bb2

bb3:
  ret void

bb2:
  %iter.sroa.0.03 = phi i64 [ %0, %bb2 ], [ 0, %start ]
  %0 = add nuw i64 %iter.sroa.0.03, 1
  %_8 = shl i64 %iter.sroa.0.03, 1
  %_16 = getelementptr inbounds i16, ptr %a, i64 %_8
  %_7 = load i16, ptr %_16, align 2, !noundef !3
  %_6 = udiv i16 %_7, 7
  %_11 = or disjoint i64 %_8, 1
  %_22 = getelementptr inbounds i16, ptr %a, i64 %_11
  %_10 = load i16, ptr %_22, align 2, !noundef !3
  %_9 = udiv i16 %_10, 9
  %_28 = getelementptr inbounds i16, ptr %out, i64 %_8
  store i16 %_6, ptr %_28, align 2
  %_33 = getelementptr inbounds i16, ptr %out, i64 %_11
  store i16 %_9, ptr %_33, align 2
  %exitcond.not = icmp eq i64 %0, %n
  br i1 %exitcond.not, label %bb3, label %bb2
}

define void @rounded_mean_of_wide_fields(ptr noalias noundef nonnull writeonly align 4 captures(none) %out, ptr noalias noundef nonnull readonly align 4 captures(none) %a, i64 noundef %n) unnamed_addr #0 {
start:
  %_152.not = icmp eq i64 %n, 0
  br i1 %_152.not, label %bb3, label %bb2

bb3:
  ret void

bb2:
  %iter.sroa.0.03 = phi i64 [ %0, %bb2 ], [ 0, %start ]
  %0 = add nuw i64 %iter.sroa.0.03, 1
  %_19.idx = shl i64 %iter.sroa.0.03, 3
  %_19 = getelementptr inbounds i8, ptr %a, i64 %_19.idx
  %_10 = load i32, ptr %_19, align 4, !noundef !3
  %_9 = zext i32 %_10 to i64
  %_25 = getelementptr i8, ptr %_19, i64 4
  %_13 = load i32, ptr %_25, align 4, !noundef !3
  %_12 = zext i32 %_13 to i64
  %_8 = add nuw nsw i64 %_9, 1
  %_7 = add nuw nsw i64 %_8, %_12
  %_6 = lshr i64 %_7, 1
  %_31 = getelementptr inbounds i32, ptr %out, i64 %iter.sroa.0.03
  %1 = trunc nuw i64 %_6 to i32
  store i32 %1, ptr %_31, align 4
  %exitcond.not = icmp eq i64 %0, %n
  br i1 %exitcond.not, label %bb3, label %bb2
}

define void @scaled_by_a_field_that_is_kept(ptr noalias noundef nonnull writeonly align 1 captures(none) %out, ptr noalias noundef nonnull readonly align 1 captures(none) %a, i64 noundef %n) unnamed_addr #0 {
start:
  %_175.not = icmp eq i64 %n, 0
  br i1 %_175.not, label %bb4, label %bb3

bb4:
  ret void

bb3:
  %iter.sroa.0.06 = phi i64 [ %0, %bb6 ], [ 0, %start ]
  %_8 = shl i64 %iter.sroa.0.06, 2
  %_7 = or disjoint i64 %_8, 3
  %_21 = getelementptr inbounds i8, ptr %a, i64 %_7
  %alpha = load i8, ptr %_21, align 1, !noundef !3
  %_16 = zext i8 %alpha to i16
  br label %bb5

bb6:
  %0 = add nuw i64 %iter.sroa.0.06, 1
  %_37 = getelementptr inbounds i8, ptr %out, i64 %_7
  store i8 %alpha, ptr %_37, align 1
  %exitcond7.not = icmp eq i64 %0, %n
  br i1 %exitcond7.not, label %bb4, label %bb3

bb5:
  %iter1.sroa.0.04 = phi i64 [ 0, %bb3 ], [ %1, %bb5 ]
  %1 = add nuw nsw i64 %iter1.sroa.0.04, 1
  %_15 = or disjoint i64 %iter1.sroa.0.04, %_8
  %_31 = getelementptr inbounds i8, ptr %a, i64 %_15
  %_14 = load i8, ptr %_31, align 1, !noundef !3
  %_13 = zext i8 %_14 to i16
  %_12 = mul nuw i16 %_13, %_16
  %_11 = lshr i16 %_12, 8
  %_42 = getelementptr inbounds i8, ptr %out, i64 %_15
  %2 = trunc nuw i16 %_11 to i8
  store i8 %2, ptr %_42, align 1
  %exitcond.not = icmp eq i64 %1, 3
  br i1 %exitcond.not, label %bb6, label %bb5
}

define void @unrolled_by_hand(ptr noalias noundef nonnull align 4 captures(none) %a, ptr noalias noundef nonnull readonly align 4 captures(none) %b, i64 noundef %n) unnamed_addr #0 {
start:
  %_125.not = icmp eq i64 %n, 0
  br i1 %_125.not, label %bb4, label %bb3

bb1.loopexit:
  %0 = add nuw i64 %iter.sroa.0.06, 1
  %exitcond7.not = icmp eq i64 %0, %n
  br i1 %exitcond7.not, label %bb4, label %bb3

bb4:
  ret void

bb3:
  %iter.sroa.0.06 = phi i64 [ %0, %bb1.loopexit ], [ 0, %start ]
  %_11 = mul i64 %iter.sroa.0.06, 5
  br label %bb5

bb5:
  %iter1.sroa.0.04 = phi i64 [ 0, %bb3 ], [ %1, %bb5 ]
  %1 = add nuw nsw i64 %iter1.sroa.0.04, 1
  %_10 = add i64 %iter1.sroa.0.04, %_11
  %_20 = getelementptr inbounds float, ptr %b, i64 %_10
  %_9 = load float, ptr %_20, align 4, !noundef !3
  %_8 = fmul float %_9, 2.000000e+00
  %_26 = getelementptr inbounds float, ptr %a, i64 %_10
  %2 = load float, ptr %_26, align 4, !noundef !3
  %3 = fadd float %2, %_8
  store float %3, ptr %_26, align 4
  %exitcond.not = icmp eq i64 %1, 5
  br i1 %exitcond.not, label %bb1.loopexit, label %bb5
}

define void @volume_for_each_frame(ptr noalias noundef nonnull align 2 captures(none) %samples, ptr noalias noundef nonnull readonly align 2 captures(none) %volume, i64 noundef %n) unnamed_addr #0 {
start:
  %_132.not = icmp eq i64 %n, 0
  br i1 %_132.not, label %bb3, label %bb2

bb3:
  ret void

bb2:
  %iter.sroa.0.03 = phi i64 [ %0, %bb2 ], [ 0, %start ]
  %0 = add nuw i64 %iter.sroa.0.03, 1
  %_17.idx = shl i64 %iter.sroa.0.03, 2
  %_17 = getelementptr inbounds i8, ptr %samples, i64 %_17.idx
  %_8 = load i16, ptr %_17, align 2, !noundef !3
  %_25 = sext i16 %_8 to i32
  %_28 = getelementptr inbounds i16, ptr %volume, i64 %iter.sroa.0.03
  %_27 = load i16, ptr %_28, align 2, !noundef !3
  %_26 = sext i16 %_27 to i32
  %_24 = mul nsw i32 %_26, %_25
  %_23 = lshr i32 %_24, 16
  %_7 = trunc nuw i32 %_23 to i16
  %_34 = getelementptr i8, ptr %_17, i64 2
  %_11 = load i16, ptr %_34, align 2, !noundef !3
  %_42 = sext i16 %_11 to i32
  %_41 = mul nsw i32 %_42, %_26
  %_40 = lshr i32 %_41, 16
  %_10 = trunc nuw i32 %_40 to i16
  store i16 %_7, ptr %_17, align 2
  store i16 %_10, ptr %_34, align 2
  %exitcond.not = icmp eq i64 %0, %n
  br i1 %exitcond.not, label %bb3, label %bb2
}

define void @with_a_field_dropped(ptr noalias noundef nonnull writeonly align 4 captures(none) %out, ptr noalias noundef nonnull readonly align 4 captures(none) %a, i64 noundef %n) unnamed_addr #0 {
start:
  %_136.not = icmp eq i64 %n, 0
  br i1 %_136.not, label %bb4, label %bb3

bb1.loopexit:
  %0 = add nuw i64 %iter.sroa.0.07, 1
  %exitcond8.not = icmp eq i64 %0, %n
  br i1 %exitcond8.not, label %bb4, label %bb3

bb4:
  ret void

bb3:
  %iter.sroa.0.07 = phi i64 [ %0, %bb1.loopexit ], [ 0, %start ]
  %.idx = shl i64 %iter.sroa.0.07, 4
  %1 = getelementptr i8, ptr %a, i64 %.idx
  %.idx4 = mul i64 %iter.sroa.0.07, 12
  %2 = getelementptr i8, ptr %out, i64 %.idx4
  br label %bb5

bb5:
  %iter1.sroa.0.05 = phi i64 [ 0, %bb3 ], [ %3, %bb5 ]
  %3 = add nuw nsw i64 %iter1.sroa.0.05, 1
  %_21 = getelementptr i32, ptr %1, i64 %iter1.sroa.0.05
  %_8 = load i32, ptr %_21, align 4, !noundef !3
  %_27 = getelementptr i32, ptr %2, i64 %iter1.sroa.0.05
  %4 = xor i32 %_8, 9
  store i32 %4, ptr %_27, align 4
  %exitcond.not = icmp eq i64 %3, 3
  br i1 %exitcond.not, label %bb1.loopexit, label %bb5
}

define void @with_a_fixed_field_added(ptr noalias noundef nonnull writeonly align 2 captures(none) %out, ptr noalias noundef nonnull readonly align 2 captures(none) %a, i64 noundef %n) unnamed_addr #0 {
start:
  %_157.not = icmp eq i64 %n, 0
  br i1 %_157.not, label %bb4, label %bb3

bb4:
  ret void

bb3:
  %iter.sroa.0.08 = phi i64 [ %2, %bb6 ], [ 0, %start ]
  %.idx4 = mul i64 %iter.sroa.0.08, 6
  %0 = getelementptr i8, ptr %a, i64 %.idx4
  %.idx5 = shl i64 %iter.sroa.0.08, 3
  %1 = getelementptr i8, ptr %out, i64 %.idx5
  br label %bb5

bb6:
  %2 = add nuw i64 %iter.sroa.0.08, 1
  %_29 = getelementptr i8, ptr %1, i64 6
  store i16 255, ptr %_29, align 2
  %exitcond9.not = icmp eq i64 %2, %n
  br i1 %exitcond9.not, label %bb4, label %bb3

bb5:
  %iter1.sroa.0.06 = phi i64 [ 0, %bb3 ], [ %3, %bb5 ]
  %3 = add nuw nsw i64 %iter1.sroa.0.06, 1
  %_23 = getelementptr i16, ptr %0, i64 %iter1.sroa.0.06
  %_8 = load i16, ptr %_23, align 2, !noundef !3
  %_35 = getelementptr i16, ptr %1, i64 %iter1.sroa.0.06
  %4 = udiv i16 %_8, 5
  store i16 %4, ptr %_35, align 2
  %exitcond.not = icmp eq i64 %3, 3
  br i1 %exitcond.not, label %bb6, label %bb5
}

attributes #0 = { nofree norecurse nosync nounwind nonlazybind memory(argmem: readwrite) uwtable "probe-stack"="inline-asm" "target-cpu"="x86-64" }

!llvm.module.flags = !{!0, !1}
!llvm.ident = !{!2}

!0 = !{i32 8, !"PIC Level", i32 2}
!1 = !{i32 2, !"RtLibUseGOT", i32 1}
!2 = !{!"rustc version 1.95.0 (59807616e 2026-04-14)"}
!3 = !{}
