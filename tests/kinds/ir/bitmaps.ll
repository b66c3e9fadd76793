; Written by tests/kinds/regenerate, from source with the Adler-32 checksum 4d27cd24.
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

define void @bitmap_of_pixels(ptr noalias noundef nonnull align 1 captures(none) %out, ptr noalias noundef nonnull readonly align 1 captures(none) %a, i64 noundef %offset, i64 noundef %n) unnamed_addr #0 {
start:
  %_142.not = icmp eq i64 %n, 0
  br i1 %_142.not, label %bb6, label %bb5

bb6:
  ret void

bb5:
  %iter.sroa.0.03 = phi i64 [ %0, %bb4 ], [ 0, %start ]
  %0 = add nuw i64 %iter.sroa.0.03, 1
  %_8 = add i64 %iter.sroa.0.03, %offset
  %byte = lshr i64 %_8, 3
  %1 = trunc i64 %_8 to i8
  %2 = and i8 %1, 7
  %bit = lshr exact i8 -128, %2
  %_18 = getelementptr inbounds i8, ptr %a, i64 %iter.sroa.0.03
  %_12 = load i8, ptr %_18, align 1, !noundef !3
  %_11 = icmp ugt i8 %_12, 99
  br i1 %_11, label %bb2, label %bb3

bb3:
  %_13 = xor i8 %bit, -1
  %_30 = getelementptr inbounds nuw i8, ptr %out, i64 %byte
  %3 = load i8, ptr %_30, align 1, !noundef !3
  %4 = and i8 %3, %_13
  store i8 %4, ptr %_30, align 1
  br label %bb4

bb2:
  %_24 = getelementptr inbounds nuw i8, ptr %out, i64 %byte
  %5 = load i8, ptr %_24, align 1, !noundef !3
  %6 = or i8 %5, %bit
  store i8 %6, ptr %_24, align 1
  br label %bb4

bb4:
  %exitcond.not = icmp eq i64 %0, %n
  br i1 %exitcond.not, label %bb6, label %bb5
}

define void @bits_at_any_position(ptr noalias noundef nonnull align 1 captures(none) %out, ptr noalias noundef nonnull readonly align 1 captures(none) %a, i64 noundef %n) unnamed_addr #0 {
start:
  %_112.not = icmp eq i64 %n, 0
  br i1 %_112.not, label %bb3, label %bb2

bb3:
  ret void

bb2:
  %iter.sroa.0.03 = phi i64 [ %0, %bb2 ], [ 0, %start ]
  %0 = add nuw i64 %iter.sroa.0.03, 1
  %_15 = getelementptr inbounds i8, ptr %a, i64 %iter.sroa.0.03
  %_8 = load i8, ptr %_15, align 1, !noundef !3
  %_7 = and i8 %_8, 7
  %_6 = shl nuw i8 1, %_7
  %_9 = lshr i8 %_8, 3
  %_30 = zext nneg i8 %_9 to i64
  %_26 = getelementptr inbounds nuw i8, ptr %out, i64 %_30
  %1 = load i8, ptr %_26, align 1, !noundef !3
  %2 = xor i8 %_6, %1
  store i8 %2, ptr %_26, align 1
  %exitcond.not = icmp eq i64 %0, %n
  br i1 %exitcond.not, label %bb3, label %bb2
}

define void @both_orders_in_one_byte(ptr noalias noundef nonnull writeonly align 1 captures(none) %out, ptr noalias noundef nonnull readonly align 1 captures(none) %bits, i64 noundef %n) unnamed_addr #0 {
start:
  %_162.not = icmp eq i64 %n, 0
  br i1 %_162.not, label %bb3, label %bb2

bb3:
  ret void

bb2:
  %iter.sroa.0.03 = phi i64 [ %0, %bb2 ], [ 0, %start ]
  %0 = add nuw i64 %iter.sroa.0.03, 1
  %_9 = lshr i64 %iter.sroa.0.03, 3
  %_20 = getelementptr inbounds nuw i8, ptr %bits, i64 %_9
  %_8 = load i8, ptr %_20, align 1, !noundef !3
  %1 = trunc i64 %iter.sroa.0.03 to i8
  %2 = and i8 %1, 7
  %_7 = lshr i8 %_8, %2
  %_6 = and i8 %_7, 1
  %3 = xor i8 %2, 7
  %_13 = lshr i8 %_8, %3
  %_12 = shl i8 %_13, 1
  %_11 = and i8 %_12, 2
  %_31 = getelementptr inbounds i8, ptr %out, i64 %iter.sroa.0.03
  %4 = or disjoint i8 %_11, %_6
  store i8 %4, ptr %_31, align 1
  %exitcond.not = icmp eq i64 %0, %n
  br i1 %exitcond.not, label %bb3, label %bb2
}

define void @both_valid(ptr noalias noundef nonnull align 1 captures(none) %out, ptr noalias noundef nonnull readonly align 1 captures(none) %a, ptr noalias noundef nonnull readonly align 1 captures(none) %b, i64 noundef %offset, i64 noundef %n) unnamed_addr #0 {
start:
  %_242.not = icmp eq i64 %n, 0
  br i1 %_242.not, label %bb3, label %bb2

bb3:
  ret void

bb2:
  %iter.sroa.0.03 = phi i64 [ %0, %bb2 ], [ 0, %start ]
  %0 = add nuw i64 %iter.sroa.0.03, 1
  %_13 = add i64 %iter.sroa.0.03, %offset
  %_12 = lshr i64 %_13, 3
  %_28 = getelementptr inbounds nuw i8, ptr %a, i64 %_12
  %_11 = load i8, ptr %_28, align 1, !noundef !3
  %1 = trunc i64 %_13 to i8
  %2 = and i8 %1, 7
  %_10 = lshr i8 %_11, %2
  %_17 = lshr i64 %iter.sroa.0.03, 3
  %_34 = getelementptr inbounds nuw i8, ptr %b, i64 %_17
  %_16 = load i8, ptr %_34, align 1, !noundef !3
  %3 = trunc i64 %iter.sroa.0.03 to i8
  %4 = and i8 %3, 7
  %_15 = lshr i8 %_16, %4
  %_9 = and i8 %_10, 1
  %bit = and i8 %_9, %_15
  %_40 = getelementptr inbounds nuw i8, ptr %out, i64 %_17
  %_20 = load i8, ptr %_40, align 1, !noundef !3
  %_22 = shl nuw i8 1, %4
  %_21 = xor i8 %_22, -1
  %_19 = and i8 %_20, %_21
  %_23 = shl nuw i8 %bit, %4
  %5 = or i8 %_23, %_19
  store i8 %5, ptr %_40, align 1
  %exitcond.not = icmp eq i64 %0, %n
  br i1 %exitcond.not, label %bb3, label %bb2
}

define noundef i32 @bytes_combined_before_the_shift(ptr noalias noundef nonnull readonly align 1 captures(none) %a, ptr noalias noundef nonnull readonly align 1 captures(none) %b, ptr noalias noundef nonnull readonly align 4 captures(none) %value, i64 noundef %n) unnamed_addr #1 {
start:
  %_163.not = icmp eq i64 %n, 0
  br i1 %_163.not, label %bb6, label %bb5

bb6:
  %sum.sroa.0.0.lcssa = phi i32 [ 0, %start ], [ %sum.sroa.0.1, %bb4 ]
  ret i32 %sum.sroa.0.0.lcssa

bb5:
  %sum.sroa.0.05 = phi i32 [ %sum.sroa.0.1, %bb4 ], [ 0, %start ]
  %iter.sroa.0.04 = phi i64 [ %0, %bb4 ], [ 0, %start ]
  %0 = add nuw i64 %iter.sroa.0.04, 1
  %_11 = lshr i64 %iter.sroa.0.04, 3
  %_20 = getelementptr inbounds nuw i8, ptr %a, i64 %_11
  %_10 = load i8, ptr %_20, align 1, !noundef !3
  %_26 = getelementptr inbounds nuw i8, ptr %b, i64 %_11
  %_13 = load i8, ptr %_26, align 1, !noundef !3
  %_12 = xor i8 %_13, -1
  %1 = trunc i64 %iter.sroa.0.04 to i8
  %2 = and i8 %1, 7
  %3 = shl nuw i8 1, %2
  %_9 = and i8 %_10, %3
  %4 = and i8 %_9, %_12
  %5 = icmp eq i8 %4, 0
  br i1 %5, label %bb4, label %bb2

bb2:
  %_31 = getelementptr inbounds i32, ptr %value, i64 %iter.sroa.0.04
  %_15 = load i32, ptr %_31, align 4, !noundef !3
  %6 = add i32 %_15, %sum.sroa.0.05
  br label %bb4

bb4:
  %sum.sroa.0.1 = phi i32 [ %sum.sroa.0.05, %bb5 ], [ %6, %bb2 ]
  %exitcond.not = icmp eq i64 %0, %n
  br i1 %exitcond.not, label %bb6, label %bb5
}

define void @bytes_out_of_step(ptr noalias noundef nonnull writeonly align 1 captures(none) %out, ptr noalias noundef nonnull readonly align 1 captures(none) %a, ptr noalias noundef nonnull readonly align 1 captures(none) %b, i64 noundef %n) unnamed_addr #0 {
start:
  %_152.not = icmp eq i64 %n, 0
  br i1 %_152.not, label %bb3, label %bb2

bb3:
  ret void

bb2:
  %iter.sroa.0.03 = phi i64 [ %0, %bb2 ], [ 0, %start ]
  %0 = add nuw i64 %iter.sroa.0.03, 1
  %_10 = lshr i64 %iter.sroa.0.03, 3
  %_19 = getelementptr inbounds nuw i8, ptr %a, i64 %_10
  %_9 = load i8, ptr %_19, align 1, !noundef !3
  %_13 = add i64 %iter.sroa.0.03, 3
  %_12 = lshr i64 %_13, 3
  %_25 = getelementptr inbounds nuw i8, ptr %b, i64 %_12
  %_11 = load i8, ptr %_25, align 1, !noundef !3
  %_8 = and i8 %_11, %_9
  %1 = trunc i64 %iter.sroa.0.03 to i8
  %2 = and i8 %1, 7
  %_7 = lshr i8 %_8, %2
  %_31 = getelementptr inbounds i8, ptr %out, i64 %iter.sroa.0.03
  %3 = and i8 %_7, 1
  store i8 %3, ptr %_31, align 1
  %exitcond.not = icmp eq i64 %0, %n
  br i1 %exitcond.not, label %bb3, label %bb2
}

define noundef i32 @highest_bit_first(ptr noalias noundef nonnull readonly align 4 captures(none) %a, ptr noalias noundef nonnull readonly align 1 captures(none) %valid, i64 noundef %offset, i64 noundef %n) unnamed_addr #1 {
start:
  %_153.not = icmp eq i64 %n, 0
  br i1 %_153.not, label %bb6, label %bb5

bb6:
  %sum.sroa.0.0.lcssa = phi i32 [ 0, %start ], [ %sum.sroa.0.1, %bb4 ]
  ret i32 %sum.sroa.0.0.lcssa

bb5:
  %sum.sroa.0.05 = phi i32 [ %sum.sroa.0.1, %bb4 ], [ 0, %start ]
  %iter.sroa.0.04 = phi i64 [ %0, %bb4 ], [ 0, %start ]
  %0 = add nuw i64 %iter.sroa.0.04, 1
  %_11 = add i64 %iter.sroa.0.04, %offset
  %_10 = lshr i64 %_11, 3
  %_19 = getelementptr inbounds nuw i8, ptr %valid, i64 %_10
  %_9 = load i8, ptr %_19, align 1, !noundef !3
  %1 = trunc i64 %_11 to i8
  %2 = and i8 %1, 7
  %3 = xor i8 %2, 7
  %4 = shl nuw i8 1, %3
  %5 = and i8 %_9, %4
  %6 = icmp eq i8 %5, 0
  br i1 %6, label %bb4, label %bb2

bb2:
  %_25 = getelementptr inbounds i32, ptr %a, i64 %iter.sroa.0.04
  %_14 = load i32, ptr %_25, align 4, !noundef !3
  %7 = add i32 %_14, %sum.sroa.0.05
  br label %bb4

bb4:
  %sum.sroa.0.1 = phi i32 [ %sum.sroa.0.05, %bb5 ], [ %7, %bb2 ]
  %exitcond.not = icmp eq i64 %0, %n
  br i1 %exitcond.not, label %bb6, label %bb5
}

define void @mask_at_an_offset(ptr noalias noundef nonnull writeonly align 4 captures(none) %out, ptr noalias noundef nonnull readonly align 4 captures(none) %a, ptr noalias noundef nonnull readonly align 1 captures(none) %valid, i64 noundef %offset, i64 noundef %n) unnamed_addr #0 {
start:
  %_153.not = icmp eq i64 %n, 0
  br i1 %_153.not, label %bb6, label %bb5

bb6:
  ret void

bb5:
  %iter.sroa.0.04 = phi i64 [ %0, %bb4 ], [ 0, %start ]
  %0 = add nuw i64 %iter.sroa.0.04, 1
  %_12 = add i64 %iter.sroa.0.04, %offset
  %_112 = lshr i64 %_12, 3
  %_19 = getelementptr inbounds nuw i8, ptr %valid, i64 %_112
  %_10 = load i8, ptr %_19, align 1, !noundef !3
  %1 = trunc i64 %_12 to i8
  %2 = and i8 %1, 7
  %_13 = shl nuw i8 1, %2
  %_9 = and i8 %_10, %_13
  %3 = icmp eq i8 %_9, 0
  br i1 %3, label %bb4, label %bb3

bb3:
  %_25 = getelementptr inbounds float, ptr %a, i64 %iter.sroa.0.04
  %4 = load float, ptr %_25, align 4, !noundef !3
  br label %bb4

bb4:
  %_8.sroa.0.0 = phi float [ %4, %bb3 ], [ 0.000000e+00, %bb5 ]
  %_31 = getelementptr inbounds float, ptr %out, i64 %iter.sroa.0.04
  store float %_8.sroa.0.0, ptr %_31, align 4
  %exitcond.not = icmp eq i64 %0, %n
  br i1 %exitcond.not, label %bb6, label %bb5
}

define void @or_into_bytes(ptr noalias noundef nonnull align 1 captures(none) %out, ptr noalias noundef nonnull readonly align 4 captures(none) %a, i64 noundef %n) unnamed_addr #0 {
start:
  %_122.not = icmp eq i64 %n, 0
  br i1 %_122.not, label %bb3, label %bb2

bb3:
  ret void

bb2:
  %iter.sroa.0.03 = phi i64 [ %0, %bb2 ], [ 0, %start ]
  %0 = add nuw i64 %iter.sroa.0.03, 1
  %_16 = getelementptr inbounds i32, ptr %a, i64 %iter.sroa.0.03
  %_9 = load i32, ptr %_16, align 4, !noundef !3
  %_8 = icmp slt i32 %_9, 9
  %_7 = zext i1 %_8 to i8
  %1 = trunc i64 %iter.sroa.0.03 to i8
  %2 = and i8 %1, 7
  %_6 = shl nuw i8 %_7, %2
  %_11 = lshr i64 %iter.sroa.0.03, 3
  %_22 = getelementptr inbounds nuw i8, ptr %out, i64 %_11
  %3 = load i8, ptr %_22, align 1, !noundef !3
  %4 = or i8 %_6, %3
  store i8 %4, ptr %_22, align 1
  %exitcond.not = icmp eq i64 %0, %n
  br i1 %exitcond.not, label %bb3, label %bb2
}

define void @pack_signs_into_bytes(ptr noalias noundef nonnull writeonly align 1 captures(none) %out, ptr noalias noundef nonnull readonly align 4 captures(none) %a, i64 noundef %bytes) unnamed_addr #0 {
start:
  %_167.not = icmp eq i64 %bytes, 0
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
  %_30 = getelementptr inbounds i8, ptr %out, i64 %iter.sroa.0.08
  store i8 %4, ptr %_30, align 1
  %exitcond9.not = icmp eq i64 %1, %bytes
  br i1 %exitcond9.not, label %bb4, label %bb3

bb5:
  %iter1.sroa.0.06 = phi i64 [ 0, %bb3 ], [ %2, %bb5 ]
  %packed.sroa.0.05 = phi i8 [ 0, %bb3 ], [ %4, %bb5 ]
  %2 = add nuw nsw i64 %iter1.sroa.0.06, 1
  %_24 = getelementptr i32, ptr %0, i64 %iter1.sroa.0.06
  %_13 = load i32, ptr %_24, align 4, !noundef !3
  %_13.lobit = lshr i32 %_13, 31
  %3 = trunc nuw nsw i64 %iter1.sroa.0.06 to i32
  %_10 = shl nuw nsw i32 %_13.lobit, %3
  %_9 = trunc nuw i32 %_10 to i8
  %4 = or i8 %packed.sroa.0.05, %_9
  %exitcond.not = icmp eq i64 %2, 8
  br i1 %exitcond.not, label %bb6, label %bb5
}

define void @pack_with_a_moving_bit(ptr noalias noundef nonnull writeonly align 4 captures(none) %out, ptr noalias noundef nonnull readonly align 4 captures(none) %a, i64 noundef %words) unnamed_addr #0 {
start:
  %_159.not = icmp eq i64 %words, 0
  br i1 %_159.not, label %bb7, label %bb6

bb7:
  ret void

bb6:
  %iter.sroa.0.010 = phi i64 [ %1, %bb9 ], [ 0, %start ]
  %.idx = shl i64 %iter.sroa.0.010, 7
  %0 = getelementptr i8, ptr %a, i64 %.idx
  br label %bb8

bb9:
  %1 = add nuw i64 %iter.sroa.0.010, 1
  %_29 = getelementptr inbounds i32, ptr %out, i64 %iter.sroa.0.010
  store i32 %packed.sroa.0.1, ptr %_29, align 4
  %exitcond11.not = icmp eq i64 %1, %words
  br i1 %exitcond11.not, label %bb7, label %bb6

bb8:
  %iter1.sroa.0.08 = phi i64 [ 0, %bb6 ], [ %2, %bb8 ]
  %packed.sroa.0.07 = phi i32 [ 0, %bb6 ], [ %packed.sroa.0.1, %bb8 ]
  %bit.sroa.0.06 = phi i32 [ 1, %bb6 ], [ %4, %bb8 ]
  %2 = add nuw nsw i64 %iter1.sroa.0.08, 1
  %_23 = getelementptr float, ptr %0, i64 %iter1.sroa.0.08
  %_11 = load float, ptr %_23, align 4, !noundef !3
  %_10 = fcmp ogt float %_11, 0.000000e+00
  %3 = select i1 %_10, i32 %bit.sroa.0.06, i32 0
  %packed.sroa.0.1 = or i32 %3, %packed.sroa.0.07
  %4 = shl i32 %bit.sroa.0.06, 1
  %exitcond.not = icmp eq i64 %2, 32
  br i1 %exitcond.not, label %bb9, label %bb8
}

define void @pack_words(ptr noalias noundef nonnull writeonly align 8 captures(none) %out, ptr noalias noundef nonnull readonly align 2 captures(none) %a, i64 noundef %words) unnamed_addr #0 {
start:
  %_157.not = icmp eq i64 %words, 0
  br i1 %_157.not, label %bb4, label %bb3

bb4:
  ret void

bb3:
  %iter.sroa.0.08 = phi i64 [ %1, %bb6 ], [ 0, %start ]
  %.idx = shl i64 %iter.sroa.0.08, 7
  %0 = getelementptr i8, ptr %a, i64 %.idx
  br label %bb5

bb6:
  %1 = add nuw i64 %iter.sroa.0.08, 1
  %_29 = getelementptr inbounds i64, ptr %out, i64 %iter.sroa.0.08
  store i64 %3, ptr %_29, align 8
  %exitcond9.not = icmp eq i64 %1, %words
  br i1 %exitcond9.not, label %bb4, label %bb3

bb5:
  %iter1.sroa.0.06 = phi i64 [ 0, %bb3 ], [ %2, %bb5 ]
  %packed.sroa.0.05 = phi i64 [ 0, %bb3 ], [ %3, %bb5 ]
  %2 = add nuw nsw i64 %iter1.sroa.0.06, 1
  %_23 = getelementptr i16, ptr %0, i64 %iter1.sroa.0.06
  %_12 = load i16, ptr %_23, align 2, !noundef !3
  %_11 = icmp sgt i16 %_12, 100
  %_10 = zext i1 %_11 to i64
  %_9 = shl nuw i64 %_10, %iter1.sroa.0.06
  %3 = or i64 %_9, %packed.sroa.0.05
  %exitcond.not = icmp eq i64 %2, 64
  br i1 %exitcond.not, label %bb6, label %bb5
}

define void @pixels_of_a_bitmap(ptr noalias noundef nonnull writeonly align 1 captures(none) %out, ptr noalias noundef nonnull readonly align 1 captures(none) %bits, i32 noundef %n) unnamed_addr #0 {
start:
  %_123.not = icmp eq i32 %n, 0
  br i1 %_123.not, label %bb6, label %bb5.preheader

bb5.preheader:
  %wide.trip.count = zext i32 %n to i64
  br label %bb5

bb6:
  ret void

bb5:
  %indvars.iv = phi i64 [ 0, %bb5.preheader ], [ %indvars.iv.next, %bb5 ]
  %indvars.iv.next = add nuw nsw i64 %indvars.iv, 1
  %_92 = lshr i64 %indvars.iv, 3
  %_20 = and i64 %_92, 536870911
  %_16 = getelementptr inbounds nuw i8, ptr %bits, i64 %_20
  %_8 = load i8, ptr %_16, align 1, !noundef !3
  %0 = trunc i64 %indvars.iv to i8
  %1 = and i8 %0, 7
  %_10 = lshr exact i8 -128, %1
  %_7 = and i8 %_8, %_10
  %2 = icmp ne i8 %_7, 0
  %. = sext i1 %2 to i8
  %_22 = getelementptr inbounds nuw i8, ptr %out, i64 %indvars.iv
  store i8 %., ptr %_22, align 1
  %exitcond.not = icmp eq i64 %indvars.iv.next, %wide.trip.count
  br i1 %exitcond.not, label %bb6, label %bb5
}

define noundef i64 @rows_of_set_bits(ptr noalias noundef nonnull writeonly align 4 captures(none) %rows, ptr noalias noundef nonnull readonly align 8 captures(none) %words, i32 noundef %n) unnamed_addr #0 {
start:
  %_125.not = icmp eq i32 %n, 0
  br i1 %_125.not, label %bb6, label %bb5

bb6:
  %count.sroa.0.0.lcssa = phi i64 [ 0, %start ], [ %count.sroa.0.1, %bb4 ]
  ret i64 %count.sroa.0.0.lcssa

bb5:
  %count.sroa.0.07 = phi i64 [ %count.sroa.0.1, %bb4 ], [ 0, %start ]
  %iter.sroa.0.06 = phi i32 [ %0, %bb4 ], [ 0, %start ]
  %0 = add nuw i32 %iter.sroa.0.06, 1
  %_94 = lshr i32 %iter.sroa.0.06, 6
  %_20 = zext nneg i32 %_94 to i64
  %_16 = getelementptr inbounds nuw i64, ptr %words, i64 %_20
  %_8 = load i64, ptr %_16, align 8, !noundef !3
  %_10 = and i32 %iter.sroa.0.06, 63
  %1 = zext nneg i32 %_10 to i64
  %2 = shl nuw i64 1, %1
  %3 = and i64 %_8, %2
  %.not = icmp eq i64 %3, 0
  br i1 %.not, label %bb4, label %bb2

bb2:
  %_22 = getelementptr inbounds i32, ptr %rows, i64 %count.sroa.0.07
  store i32 %iter.sroa.0.06, ptr %_22, align 4
  %4 = add i64 %count.sroa.0.07, 1
  br label %bb4

bb4:
  %count.sroa.0.1 = phi i64 [ %4, %bb2 ], [ %count.sroa.0.07, %bb5 ]
  %exitcond.not = icmp eq i32 %0, %n
  br i1 %exitcond.not, label %bb6, label %bb5
}

define void @set_or_clear(ptr noalias noundef nonnull align 4 captures(none) %out, ptr noalias noundef nonnull readonly align 8 captures(none) %a, i64 noundef %offset, i64 noundef %n) unnamed_addr #0 {
start:
  %_143.not = icmp eq i64 %n, 0
  br i1 %_143.not, label %bb6, label %bb5

bb6:
  ret void

bb5:
  %iter.sroa.0.04 = phi i64 [ %0, %bb4 ], [ 0, %start ]
  %0 = add nuw i64 %iter.sroa.0.04, 1
  %_8 = add i64 %iter.sroa.0.04, %offset
  %word2 = lshr i64 %_8, 5
  %1 = trunc i64 %_8 to i32
  %2 = and i32 %1, 31
  %bit = shl nuw i32 1, %2
  %_18 = getelementptr inbounds double, ptr %a, i64 %iter.sroa.0.04
  %_12 = load double, ptr %_18, align 8, !noundef !3
  %_11 = fcmp ogt double %_12, 0.000000e+00
  br i1 %_11, label %bb2, label %bb3

bb3:
  %_13 = xor i32 %bit, -1
  %_30 = getelementptr inbounds nuw i32, ptr %out, i64 %word2
  %3 = load i32, ptr %_30, align 4, !noundef !3
  %4 = and i32 %3, %_13
  store i32 %4, ptr %_30, align 4
  br label %bb4

bb2:
  %_24 = getelementptr inbounds nuw i32, ptr %out, i64 %word2
  %5 = load i32, ptr %_24, align 4, !noundef !3
  %6 = or i32 %5, %bit
  store i32 %6, ptr %_24, align 4
  br label %bb4

bb4:
  %exitcond.not = icmp eq i64 %0, %n
  br i1 %exitcond.not, label %bb6, label %bb5
}

define noundef i64 @sum_of_valid(ptr noalias noundef nonnull readonly align 8 captures(none) %a, ptr noalias noundef nonnull readonly align 1 captures(none) %valid, i64 noundef %n) unnamed_addr #1 {
start:
  %_123.not = icmp eq i64 %n, 0
  br i1 %_123.not, label %bb6, label %bb5

bb6:
  %sum.sroa.0.0.lcssa = phi i64 [ 0, %start ], [ %sum.sroa.0.1, %bb4 ]
  ret i64 %sum.sroa.0.0.lcssa

bb5:
  %sum.sroa.0.05 = phi i64 [ %sum.sroa.0.1, %bb4 ], [ 0, %start ]
  %iter.sroa.0.04 = phi i64 [ %0, %bb4 ], [ 0, %start ]
  %0 = add nuw i64 %iter.sroa.0.04, 1
  %_9 = lshr i64 %iter.sroa.0.04, 3
  %_16 = getelementptr inbounds nuw i8, ptr %valid, i64 %_9
  %_8 = load i8, ptr %_16, align 1, !noundef !3
  %1 = trunc i64 %iter.sroa.0.04 to i8
  %2 = and i8 %1, 7
  %3 = shl nuw i8 1, %2
  %4 = and i8 %_8, %3
  %5 = icmp eq i8 %4, 0
  br i1 %5, label %bb4, label %bb2

bb2:
  %_22 = getelementptr inbounds i64, ptr %a, i64 %iter.sroa.0.04
  %_11 = load i64, ptr %_22, align 8, !noundef !3
  %6 = add i64 %_11, %sum.sroa.0.05
  br label %bb4

bb4:
  %sum.sroa.0.1 = phi i64 [ %sum.sroa.0.05, %bb5 ], [ %6, %bb2 ]
  %exitcond.not = icmp eq i64 %0, %n
  br i1 %exitcond.not, label %bb6, label %bb5
}

define void @two_bits_for_each_row(ptr noalias noundef nonnull align 1 captures(none) %out, ptr noalias noundef nonnull readonly align 1 captures(none) %a, i64 noundef %n) unnamed_addr #0 {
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
  %_7 = and i8 %_8, 3
  %iter.sroa.0.0.tr = trunc i64 %iter.sroa.0.03 to i8
  %1 = shl i8 %iter.sroa.0.0.tr, 1
  %2 = and i8 %1, 6
  %_6 = shl nuw i8 %_7, %2
  %_11 = lshr i64 %iter.sroa.0.03, 2
  %_22 = getelementptr inbounds nuw i8, ptr %out, i64 %_11
  %3 = load i8, ptr %_22, align 1, !noundef !3
  %4 = or i8 %_6, %3
  store i8 %4, ptr %_22, align 1
  %exitcond.not = icmp eq i64 %0, %n
  br i1 %exitcond.not, label %bb3, label %bb2
}

define void @unpack_by_shifting(ptr noalias noundef nonnull writeonly align 4 captures(none) %out, ptr noalias noundef nonnull readonly align 4 captures(none) %bits, i64 noundef %words) unnamed_addr #0 {
start:
  %_127.not = icmp eq i64 %words, 0
  br i1 %_127.not, label %bb4, label %bb3

bb1.loopexit:
  %0 = add nuw i64 %iter.sroa.0.08, 1
  %exitcond9.not = icmp eq i64 %0, %words
  br i1 %exitcond9.not, label %bb4, label %bb3

bb4:
  ret void

bb3:
  %iter.sroa.0.08 = phi i64 [ %0, %bb1.loopexit ], [ 0, %start ]
  %_16 = getelementptr inbounds i32, ptr %bits, i64 %iter.sroa.0.08
  %1 = load i32, ptr %_16, align 4, !noundef !3
  %.idx = shl i64 %iter.sroa.0.08, 7
  %2 = getelementptr i8, ptr %out, i64 %.idx
  br label %bb5

bb5:
  %iter1.sroa.0.06 = phi i64 [ 0, %bb3 ], [ %3, %bb5 ]
  %left.sroa.0.05 = phi i32 [ %1, %bb3 ], [ %5, %bb5 ]
  %3 = add nuw nsw i64 %iter1.sroa.0.06, 1
  %_26 = getelementptr i32, ptr %2, i64 %iter1.sroa.0.06
  %4 = and i32 %left.sroa.0.05, 1
  store i32 %4, ptr %_26, align 4
  %5 = lshr i32 %left.sroa.0.05, 1
  %exitcond.not = icmp eq i64 %3, 32
  br i1 %exitcond.not, label %bb1.loopexit, label %bb5
}

attributes #0 = { nofree norecurse nosync nounwind nonlazybind memory(argmem: readwrite) uwtable "probe-stack"="inline-asm" "target-cpu"="x86-64" }
attributes #1 = { nofree norecurse nosync nounwind nonlazybind memory(argmem: read) uwtable "probe-stack"="inline-asm" "target-cpu"="x86-64" }

!llvm.module.flags = !{!0, !1}
!llvm.ident = !{!2}

!0 = !{i32 8, !"PIC Level", i32 2}
!1 = !{i32 2, !"RtLibUseGOT", i32 1}
!2 = !{!"rustc version 1.95.0 (59807616e 2026-04-14)"}
!3 = !{}
