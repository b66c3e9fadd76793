; Written by tests/kinds/regenerate, from source with the Adler-32 checksum 42449341.
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

define void @both_neighbours_around(ptr noalias noundef nonnull writeonly align 2 captures(none) %out, ptr noalias noundef nonnull readonly align 2 captures(none) %a, i32 noundef %n) unnamed_addr #0 {
start:
  %_122 = icmp sgt i32 %n, 0
  br i1 %_122, label %bb8.lr.ph, label %bb9

bb8.lr.ph:
  %_11 = add nsw i32 %n, -1
  %0 = zext nneg i32 %_11 to i64
  %wide.trip.count = zext nneg i32 %n to i64
  %1 = getelementptr i16, ptr %a, i64 %wide.trip.count
  %_19.peel = getelementptr i8, ptr %1, i64 -2
  %_6.peel = load i16, ptr %_19.peel, align 2, !noundef !3
  %_10.peel = icmp ne i32 %_11, 0
  %_9.sroa.0.0.peel = zext i1 %_10.peel to i64
  %_25.peel = getelementptr inbounds nuw i16, ptr %a, i64 %_9.sroa.0.0.peel
  %_8.peel = load i16, ptr %_25.peel, align 2, !noundef !3
  %2 = add i16 %_8.peel, %_6.peel
  store i16 %2, ptr %out, align 2
  %exitcond.peel.not = icmp eq i32 %n, 1
  br i1 %exitcond.peel.not, label %bb9, label %bb8

bb9:
  ret void

bb8:
  %indvars.iv = phi i64 [ %indvars.iv.next, %bb8 ], [ 1, %bb8.lr.ph ]
  %indvars.iv.next = add nuw nsw i64 %indvars.iv, 1
  %3 = and i64 %indvars.iv, 4294967295
  %4 = getelementptr i16, ptr %a, i64 %3
  %_19 = getelementptr i8, ptr %4, i64 -2
  %_6 = load i16, ptr %_19, align 2, !noundef !3
  %_10 = icmp eq i64 %indvars.iv, %0
  %5 = and i64 %indvars.iv.next, 4294967295
  %_9.sroa.0.0 = select i1 %_10, i64 0, i64 %5
  %_25 = getelementptr inbounds nuw i16, ptr %a, i64 %_9.sroa.0.0
  %_8 = load i16, ptr %_25, align 2, !noundef !3
  %_31 = getelementptr inbounds nuw i16, ptr %out, i64 %indvars.iv
  %6 = add i16 %_8, %_6
  store i16 %6, ptr %_31, align 2
  %exitcond.not = icmp eq i64 %indvars.iv.next, %wide.trip.count
  br i1 %exitcond.not, label %bb9, label %bb8, !llvm.loop !4
}

define void @constant_period(ptr noalias noundef nonnull writeonly align 1 captures(none) %out, ptr noalias noundef nonnull readonly align 1 captures(none) %a, ptr noalias noundef nonnull readonly align 1 captures(none) %key, i32 noundef %n) unnamed_addr #0 {
start:
  %_102 = icmp sgt i32 %n, 0
  br i1 %_102, label %bb2.preheader, label %bb3

bb2.preheader:
  %wide.trip.count = zext nneg i32 %n to i64
  br label %bb2

bb3:
  ret void

bb2:
  %indvars.iv = phi i64 [ 0, %bb2.preheader ], [ %indvars.iv.next, %bb2 ]
  %indvars.iv.next = add nuw nsw i64 %indvars.iv, 1
  %_17 = getelementptr inbounds nuw i8, ptr %a, i64 %indvars.iv
  %_7 = load i8, ptr %_17, align 1, !noundef !3
  %0 = trunc nuw nsw i64 %indvars.iv to i32
  %_9 = urem i32 %0, 100
  %_27 = zext nneg i32 %_9 to i64
  %_23 = getelementptr inbounds nuw i8, ptr %key, i64 %_27
  %_8 = load i8, ptr %_23, align 1, !noundef !3
  %_29 = getelementptr inbounds nuw i8, ptr %out, i64 %indvars.iv
  %1 = xor i8 %_8, %_7
  store i8 %1, ptr %_29, align 1
  %exitcond.not = icmp eq i64 %indvars.iv.next, %wide.trip.count
  br i1 %exitcond.not, label %bb3, label %bb2
}

define noundef i32 @counter_that_starts_over(ptr noalias noundef nonnull writeonly align 4 captures(none) %out, ptr noalias noundef nonnull readonly align 4 captures(none) %ring, i32 noundef %size, i32 noundef %0, i64 noundef %n) unnamed_addr #0 {
start:
  %_125.not = icmp eq i64 %n, 0
  br i1 %_125.not, label %bb6, label %bb5

bb6:
  %at.sroa.0.0.lcssa = phi i32 [ %0, %start ], [ %spec.store.select, %bb5 ]
  ret i32 %at.sroa.0.0.lcssa

bb5:
  %at.sroa.0.07 = phi i32 [ %spec.store.select, %bb5 ], [ %0, %start ]
  %iter.sroa.0.06 = phi i64 [ %1, %bb5 ], [ 0, %start ]
  %1 = add nuw i64 %iter.sroa.0.06, 1
  %_20 = zext i32 %at.sroa.0.07 to i64
  %_16 = getelementptr inbounds nuw float, ptr %ring, i64 %_20
  %_8 = load float, ptr %_16, align 4, !noundef !3
  %_22 = getelementptr inbounds float, ptr %out, i64 %iter.sroa.0.06
  store float %_8, ptr %_22, align 4
  %2 = add i32 %at.sroa.0.07, 1
  %_10 = icmp eq i32 %2, %size
  %spec.store.select = select i1 %_10, i32 0, i32 %2
  %exitcond.not = icmp eq i64 %1, %n
  br i1 %exitcond.not, label %bb6, label %bb5
}

define noundef i32 @first_few_count_less(ptr noalias noundef nonnull readonly align 4 captures(none) %a, i32 noundef %n) unnamed_addr #1 {
start:
  %_93.not = icmp eq i32 %n, 0
  br i1 %_93.not, label %bb3, label %bb2.preheader

bb2.preheader:
  %wide.trip.count = zext i32 %n to i64
  br label %bb2

bb3:
  %sum.sroa.0.0.lcssa = phi i32 [ 0, %start ], [ %0, %bb2 ]
  ret i32 %sum.sroa.0.0.lcssa

bb2:
  %indvars.iv = phi i64 [ 0, %bb2.preheader ], [ %indvars.iv.next, %bb2 ]
  %sum.sroa.0.05 = phi i32 [ 0, %bb2.preheader ], [ %0, %bb2 ]
  %indvars.iv.next = add nuw nsw i64 %indvars.iv, 1
  %_13 = getelementptr inbounds nuw i32, ptr %a, i64 %indvars.iv
  %_6 = load i32, ptr %_13, align 4, !noundef !3
  %_8 = icmp samesign ult i64 %indvars.iv, 3
  %_7 = zext i1 %_8 to i32
  %_5 = lshr i32 %_6, %_7
  %0 = add i32 %_5, %sum.sroa.0.05
  %exitcond.not = icmp eq i64 %indvars.iv.next, %wide.trip.count
  br i1 %exitcond.not, label %bb3, label %bb2
}

define void @halves(ptr noalias noundef nonnull writeonly align 4 captures(none) %out, ptr noalias noundef nonnull readonly align 4 captures(none) %a, i64 noundef %n) unnamed_addr #0 {
start:
  %_83.not = icmp eq i64 %n, 0
  br i1 %_83.not, label %bb3, label %bb2

bb3:
  ret void

bb2:
  %iter.sroa.0.04 = phi i64 [ %0, %bb2 ], [ 0, %start ]
  %0 = add nuw i64 %iter.sroa.0.04, 1
  %_72 = lshr i64 %iter.sroa.0.04, 1
  %_12 = getelementptr inbounds nuw i32, ptr %a, i64 %_72
  %_6 = load i32, ptr %_12, align 4, !noundef !3
  %_18 = getelementptr inbounds i32, ptr %out, i64 %iter.sroa.0.04
  store i32 %_6, ptr %_18, align 4
  %exitcond.not = icmp eq i64 %0, %n
  br i1 %exitcond.not, label %bb3, label %bb2
}

define void @halves_of_what_is_written(ptr noalias noundef nonnull align 4 captures(none) %out, ptr noalias noundef nonnull readonly align 4 captures(none) %a, i64 noundef %n) unnamed_addr #0 {
start:
  %_103.not = icmp eq i64 %n, 0
  br i1 %_103.not, label %bb3, label %bb2

bb3:
  ret void

bb2:
  %iter.sroa.0.04 = phi i64 [ %0, %bb2 ], [ 0, %start ]
  %0 = add nuw i64 %iter.sroa.0.04, 1
  %_82 = lshr i64 %iter.sroa.0.04, 1
  %_14 = getelementptr inbounds nuw i32, ptr %a, i64 %_82
  %_7 = load i32, ptr %_14, align 4, !noundef !3
  %_20 = getelementptr inbounds i32, ptr %a, i64 %iter.sroa.0.04
  %_9 = load i32, ptr %_20, align 4, !noundef !3
  %_6 = mul i32 %_9, %_7
  %_26 = getelementptr inbounds i32, ptr %out, i64 %iter.sroa.0.04
  %1 = load i32, ptr %_26, align 4, !noundef !3
  %2 = add i32 %1, %_6
  store i32 %2, ptr %_26, align 4
  %exitcond.not = icmp eq i64 %0, %n
  br i1 %exitcond.not, label %bb3, label %bb2
}

define void @halves_rounded_up(ptr noalias noundef nonnull writeonly align 2 captures(none) %out, ptr noalias noundef nonnull readonly align 2 captures(none) %a, i32 noundef %n) unnamed_addr #0 {
start:
  %_112.not = icmp eq i32 %n, 0
  br i1 %_112.not, label %bb3, label %bb2.preheader

bb2.preheader:
  %wide.trip.count = zext i32 %n to i64
  br label %bb2

bb3:
  ret void

bb2:
  %indvars.iv = phi i64 [ 0, %bb2.preheader ], [ %indvars.iv.next, %bb2 ]
  %indvars.iv.next = add nuw nsw i64 %indvars.iv, 1
  %_7 = lshr i64 %indvars.iv, 1
  %_19 = and i64 %_7, 2147483647
  %_15 = getelementptr inbounds nuw i16, ptr %a, i64 %_19
  %_6 = load i16, ptr %_15, align 2, !noundef !3
  %_9 = lshr i64 %indvars.iv.next, 1
  %_25 = and i64 %_9, 2147483647
  %_21 = getelementptr inbounds nuw i16, ptr %a, i64 %_25
  %_8 = load i16, ptr %_21, align 2, !noundef !3
  %_27 = getelementptr inbounds nuw i16, ptr %out, i64 %indvars.iv
  %0 = xor i16 %_8, %_6
  store i16 %0, ptr %_27, align 2
  %exitcond.not = icmp eq i64 %indvars.iv.next, %wide.trip.count
  br i1 %exitcond.not, label %bb3, label %bb2
}

define void @long_delay(ptr noalias noundef nonnull writeonly align 4 captures(none) %out, ptr noalias noundef nonnull align 4 captures(none) %line, ptr noalias noundef nonnull readonly align 4 captures(none) %a, i64 noundef %n) unnamed_addr #0 {
start:
  %_122.not = icmp eq i64 %n, 0
  br i1 %_122.not, label %bb3, label %bb2

bb3:
  ret void

bb2:
  %iter.sroa.0.03 = phi i64 [ %0, %bb2 ], [ 0, %start ]
  %0 = add nuw i64 %iter.sroa.0.03, 1
  %_9 = add i64 %iter.sroa.0.03, 156
  %_8 = and i64 %_9, 255
  %_16 = getelementptr inbounds nuw i32, ptr %line, i64 %_8
  %_7 = load i32, ptr %_16, align 4, !noundef !3
  %_22 = getelementptr inbounds i32, ptr %out, i64 %iter.sroa.0.03
  store i32 %_7, ptr %_22, align 4
  %_28 = getelementptr inbounds i32, ptr %a, i64 %iter.sroa.0.03
  %_10 = load i32, ptr %_28, align 4, !noundef !3
  %_11 = and i64 %iter.sroa.0.03, 255
  %_33 = getelementptr inbounds nuw i32, ptr %line, i64 %_11
  store i32 %_10, ptr %_33, align 4
  %exitcond.not = icmp eq i64 %0, %n
  br i1 %exitcond.not, label %bb3, label %bb2
}

define void @next_around(ptr noalias noundef nonnull writeonly align 4 captures(none) %out, ptr noalias noundef nonnull readonly align 4 captures(none) %a, i64 noundef %n) unnamed_addr #0 {
start:
  switch i64 %n, label %bb3.preheader.split [
    i64 0, label %bb4
    i64 1, label %bb3.preheader.bb4.loopexit.peel.begin_crit_edge
  ]

bb3.preheader.bb4.loopexit.peel.begin_crit_edge:
  %_10.peel.pre = load float, ptr %a, align 4
  br label %bb4.loopexit.peel.begin

bb3.preheader.split:
  %_10.pre = load float, ptr %a, align 4
  %0 = add i64 %n, -2
  br label %bb3

bb4.loopexit.peel.begin:
  %_10.peel = phi float [ %_10.peel.pre, %bb3.preheader.bb4.loopexit.peel.begin_crit_edge ], [ %_6, %bb3 ]
  %1 = phi i64 [ 0, %bb3.preheader.bb4.loopexit.peel.begin_crit_edge ], [ %5, %bb3 ]
  %2 = add nuw i64 %1, 1
  %3 = icmp eq i64 %2, %n
  %_7.peel = select i1 %3, i64 0, i64 %2
  %_15.peel = getelementptr inbounds float, ptr %a, i64 %_7.peel
  %_6.peel = load float, ptr %_15.peel, align 4, !noundef !3
  %_27.peel = getelementptr inbounds float, ptr %out, i64 %1
  %4 = fsub float %_6.peel, %_10.peel
  store float %4, ptr %_27.peel, align 4
  br label %bb4

bb4:
  ret void

bb3:
  %_10 = phi float [ %_6, %bb3 ], [ %_10.pre, %bb3.preheader.split ]
  %iter.sroa.0.03 = phi i64 [ %5, %bb3 ], [ 0, %bb3.preheader.split ]
  %5 = add nuw i64 %iter.sroa.0.03, 1
  %_15 = getelementptr inbounds float, ptr %a, i64 %5
  %_6 = load float, ptr %_15, align 4, !noundef !3
  %_27 = getelementptr inbounds float, ptr %out, i64 %iter.sroa.0.03
  %6 = fsub float %_6, %_10
  store float %6, ptr %_27, align 4
  %exitcond.not = icmp eq i64 %iter.sroa.0.03, %0
  br i1 %exitcond.not, label %bb4.loopexit.peel.begin, label %bb3, !llvm.loop !6
}

define void @parents_in_a_heap(ptr noalias noundef nonnull align 4 captures(none) %heap, i64 noundef %n) unnamed_addr #0 {
start:
  %_73.not = icmp eq i64 %n, 0
  br i1 %_73.not, label %bb3, label %bb2

bb3:
  ret void

bb2:
  %iter.sroa.0.04 = phi i64 [ %0, %bb2 ], [ 0, %start ]
  %0 = add nuw i64 %iter.sroa.0.04, 1
  %_62 = lshr i64 %iter.sroa.0.04, 1
  %_11 = getelementptr inbounds nuw i32, ptr %heap, i64 %_62
  %_5 = load i32, ptr %_11, align 4, !noundef !3
  %_17 = getelementptr inbounds i32, ptr %heap, i64 %iter.sroa.0.04
  %1 = load i32, ptr %_17, align 4, !noundef !3
  %2 = add i32 %1, %_5
  store i32 %2, ptr %_17, align 4
  %exitcond.not = icmp eq i64 %0, %n
  br i1 %exitcond.not, label %bb3, label %bb2
}

define void @quarters_from_a_multiple(ptr noalias noundef nonnull writeonly align 1 captures(none) %out, ptr noalias noundef nonnull readonly align 1 captures(none) %a, i64 noundef %0, i64 noundef %n) unnamed_addr #0 {
start:
  %_92 = icmp ult i64 %0, %n
  br i1 %_92, label %bb2, label %bb3

bb3:
  ret void

bb2:
  %first.sroa.0.03 = phi i64 [ %1, %bb2 ], [ %0, %start ]
  %1 = add nuw i64 %first.sroa.0.03, 1
  %_8 = lshr i64 %first.sroa.0.03, 2
  %_12 = getelementptr inbounds nuw i8, ptr %a, i64 %_8
  %_7 = load i8, ptr %_12, align 1, !noundef !3
  %_18 = getelementptr inbounds i8, ptr %out, i64 %first.sroa.0.03
  store i8 %_7, ptr %_18, align 1
  %exitcond.not = icmp eq i64 %1, %n
  br i1 %exitcond.not, label %bb3, label %bb2
}

define void @quarters_out_of_step(ptr noalias noundef nonnull writeonly align 8 captures(none) %out, ptr noalias noundef nonnull readonly align 8 captures(none) %a, i64 noundef %0, i64 noundef %n) unnamed_addr #0 {
start:
  %_92 = icmp ult i64 %0, %n
  br i1 %_92, label %bb2, label %bb3

bb3:
  ret void

bb2:
  %first.sroa.0.03 = phi i64 [ %1, %bb2 ], [ %0, %start ]
  %1 = add nuw i64 %first.sroa.0.03, 1
  %_8 = lshr i64 %first.sroa.0.03, 2
  %_12 = getelementptr inbounds nuw i64, ptr %a, i64 %_8
  %_7 = load i64, ptr %_12, align 8, !noundef !3
  %_18 = getelementptr inbounds i64, ptr %out, i64 %first.sroa.0.03
  %2 = add i64 %_7, 1
  store i64 %2, ptr %_18, align 8
  %exitcond.not = icmp eq i64 %1, %n
  br i1 %exitcond.not, label %bb3, label %bb2
}

define noundef i32 @ring_that_is_too_small(ptr noalias noundef nonnull writeonly align 4 captures(none) %ring, ptr noalias noundef nonnull readonly align 4 captures(none) %a, i32 noundef %size, i32 noundef %0, i64 noundef %n) unnamed_addr #0 {
start:
  %_145.not = icmp eq i64 %n, 0
  br i1 %_145.not, label %bb6, label %bb5

bb6:
  %at.sroa.0.0.lcssa = phi i32 [ %0, %start ], [ %_12., %bb5 ]
  ret i32 %at.sroa.0.0.lcssa

bb5:
  %at.sroa.0.07 = phi i32 [ %_12., %bb5 ], [ %0, %start ]
  %iter.sroa.0.06 = phi i64 [ %1, %bb5 ], [ 0, %start ]
  %1 = add nuw i64 %iter.sroa.0.06, 1
  %_18 = getelementptr inbounds i32, ptr %a, i64 %iter.sroa.0.06
  %_8 = load i32, ptr %_18, align 4, !noundef !3
  %_28 = sext i32 %at.sroa.0.07 to i64
  %_24 = getelementptr inbounds i32, ptr %ring, i64 %_28
  store i32 %_8, ptr %_24, align 4
  %_12 = add i32 %at.sroa.0.07, 1
  %_11.not = icmp slt i32 %_12, %size
  %_12. = select i1 %_11.not, i32 %_12, i32 0
  %exitcond.not = icmp eq i64 %1, %n
  br i1 %exitcond.not, label %bb6, label %bb5
}

define void @rotated(ptr noalias noundef nonnull writeonly align 8 captures(none) %out, ptr noalias noundef nonnull readonly align 8 captures(none) %a, i64 noundef %by, i64 noundef %n) unnamed_addr #0 {
start:
  %_112.not = icmp eq i64 %n, 0
  br i1 %_112.not, label %bb4, label %bb3

bb4:
  ret void

bb3:
  %iter.sroa.0.03 = phi i64 [ %0, %bb3 ], [ 0, %start ]
  %0 = add nuw i64 %iter.sroa.0.03, 1
  %_9 = add i64 %iter.sroa.0.03, %by
  %_8 = urem i64 %_9, %n
  %_15 = getelementptr inbounds i64, ptr %a, i64 %_8
  %_7 = load i64, ptr %_15, align 8, !noundef !3
  %_21 = getelementptr inbounds i64, ptr %out, i64 %iter.sroa.0.03
  store i64 %_7, ptr %_21, align 8
  %exitcond.not = icmp eq i64 %0, %n
  br i1 %exitcond.not, label %bb4, label %bb3
}

define void @scale_for_each_block(ptr noalias noundef nonnull writeonly align 4 captures(none) %out, ptr noalias noundef nonnull readonly align 1 captures(none) %a, ptr noalias noundef nonnull readonly align 4 captures(none) %scale, i32 noundef %n) unnamed_addr #0 {
start:
  %_113 = icmp sgt i32 %n, 0
  br i1 %_113, label %bb2.preheader, label %bb3

bb2.preheader:
  %wide.trip.count = zext nneg i32 %n to i64
  br label %bb2

bb3:
  ret void

bb2:
  %indvars.iv = phi i64 [ 0, %bb2.preheader ], [ %indvars.iv.next, %bb2 ]
  %indvars.iv.next = add nuw nsw i64 %indvars.iv, 1
  %_18 = getelementptr inbounds nuw i8, ptr %a, i64 %indvars.iv
  %_8 = load i8, ptr %_18, align 1, !noundef !3
  %_7 = sitofp i8 %_8 to float
  %_102 = lshr i64 %indvars.iv, 5
  %_28 = and i64 %_102, 134217727
  %_24 = getelementptr inbounds nuw float, ptr %scale, i64 %_28
  %_9 = load float, ptr %_24, align 4, !noundef !3
  %_30 = getelementptr inbounds nuw float, ptr %out, i64 %indvars.iv
  %0 = fmul float %_9, %_7
  store float %0, ptr %_30, align 4
  %exitcond.not = icmp eq i64 %indvars.iv.next, %wide.trip.count
  br i1 %exitcond.not, label %bb3, label %bb2
}

define void @short_delay(ptr noalias noundef nonnull writeonly align 4 captures(none) %out, ptr noalias noundef nonnull align 4 captures(none) %line, ptr noalias noundef nonnull readonly align 4 captures(none) %a, i64 noundef %n) unnamed_addr #0 {
start:
  %_122.not = icmp eq i64 %n, 0
  br i1 %_122.not, label %bb3, label %bb2

bb3:
  ret void

bb2:
  %iter.sroa.0.03 = phi i64 [ %0, %bb2 ], [ 0, %start ]
  %0 = add nuw i64 %iter.sroa.0.03, 1
  %_9 = add i64 %iter.sroa.0.03, 55
  %_8 = and i64 %_9, 63
  %_16 = getelementptr inbounds nuw i32, ptr %line, i64 %_8
  %_7 = load i32, ptr %_16, align 4, !noundef !3
  %_22 = getelementptr inbounds i32, ptr %out, i64 %iter.sroa.0.03
  store i32 %_7, ptr %_22, align 4
  %_28 = getelementptr inbounds i32, ptr %a, i64 %iter.sroa.0.03
  %_10 = load i32, ptr %_28, align 4, !noundef !3
  %_11 = and i64 %iter.sroa.0.03, 63
  %_33 = getelementptr inbounds nuw i32, ptr %line, i64 %_11
  store i32 %_10, ptr %_33, align 4
  %exitcond.not = icmp eq i64 %0, %n
  br i1 %exitcond.not, label %bb3, label %bb2
}

define noundef i64 @start_outside_the_ring(ptr noalias noundef nonnull writeonly align 4 captures(none) %out, ptr noalias noundef nonnull readonly align 4 captures(none) %ring, i64 noundef %size, i64 noundef %0, i64 noundef %n) unnamed_addr #0 {
start:
  %_125.not = icmp eq i64 %n, 0
  br i1 %_125.not, label %bb6, label %bb5

bb6:
  %at.sroa.0.0.lcssa = phi i64 [ %0, %start ], [ %spec.store.select, %bb5 ]
  ret i64 %at.sroa.0.0.lcssa

bb5:
  %at.sroa.0.07 = phi i64 [ %spec.store.select, %bb5 ], [ %0, %start ]
  %iter.sroa.0.06 = phi i64 [ %1, %bb5 ], [ 0, %start ]
  %1 = add nuw i64 %iter.sroa.0.06, 1
  %_16 = getelementptr inbounds i32, ptr %ring, i64 %at.sroa.0.07
  %_8 = load i32, ptr %_16, align 4, !noundef !3
  %_22 = getelementptr inbounds i32, ptr %out, i64 %iter.sroa.0.06
  store i32 %_8, ptr %_22, align 4
  %2 = add i64 %at.sroa.0.07, 1
  %_10.not = icmp slt i64 %2, %size
  %spec.store.select = select i1 %_10.not, i64 %2, i64 0
  %exitcond.not = icmp eq i64 %1, %n
  br i1 %exitcond.not, label %bb6, label %bb5
}

define void @zero_beyond_the_edges(ptr noalias noundef nonnull writeonly align 1 captures(none) %out, ptr noalias noundef nonnull readonly align 1 captures(none) %a, i64 noundef %n) unnamed_addr #0 {
start:
  %_122.not = icmp eq i64 %n, 0
  br i1 %_122.not, label %bb9, label %bb4.peel

bb4.peel:
  %_10.peel = icmp ugt i64 %n, 3
  br i1 %_10.peel, label %bb4.peel9, label %bb7.peel

bb7.peel:
  store i8 7, ptr %out, align 1
  %exitcond.peel.not = icmp eq i64 %n, 1
  br i1 %exitcond.peel.not, label %bb9, label %bb7.peel15

bb4.peel9:
  %_22.peel = getelementptr inbounds nuw i8, ptr %a, i64 3
  %0 = load i8, ptr %_22.peel, align 1, !noundef !3
  store i8 %0, ptr %out, align 1
  %_10.peel12.not = icmp eq i64 %n, 4
  br i1 %_10.peel12.not, label %bb7.peel15.thread, label %bb5.peel13

bb5.peel13:
  %_22.peel14 = getelementptr inbounds nuw i8, ptr %a, i64 4
  %1 = load i8, ptr %_22.peel14, align 1, !noundef !3
  br label %bb7.peel15.thread

bb7.peel15.thread:
  %_9.sroa.0.0.peel16.ph = phi i8 [ 7, %bb4.peel9 ], [ %1, %bb5.peel13 ]
  %_28.peel1724 = getelementptr inbounds nuw i8, ptr %out, i64 1
  store i8 %_9.sroa.0.0.peel16.ph, ptr %_28.peel1724, align 1
  br label %bb4.preheader

bb7.peel15:
  %_28.peel17 = getelementptr inbounds nuw i8, ptr %out, i64 1
  store i8 7, ptr %_28.peel17, align 1
  %exitcond.peel18.not = icmp eq i64 %n, 2
  br i1 %exitcond.peel18.not, label %bb9, label %bb4.preheader

bb4.preheader:
  br label %bb4

bb9:
  ret void

bb4:
  %iter.sroa.0.03 = phi i64 [ %2, %bb7 ], [ 2, %bb4.preheader ]
  %2 = add nuw i64 %iter.sroa.0.03, 1
  %3 = getelementptr i8, ptr %a, i64 %iter.sroa.0.03
  %_16 = getelementptr i8, ptr %3, i64 -2
  %4 = load i8, ptr %_16, align 1, !noundef !3
  %_11 = add i64 %iter.sroa.0.03, 3
  %_10 = icmp ult i64 %_11, %n
  br i1 %_10, label %bb5, label %bb7

bb5:
  %_22 = getelementptr inbounds i8, ptr %a, i64 %_11
  %5 = load i8, ptr %_22, align 1, !noundef !3
  br label %bb7

bb7:
  %_9.sroa.0.0 = phi i8 [ %5, %bb5 ], [ 7, %bb4 ]
  %_28 = getelementptr inbounds i8, ptr %out, i64 %iter.sroa.0.03
  %6 = xor i8 %_9.sroa.0.0, %4
  store i8 %6, ptr %_28, align 1
  %exitcond.not = icmp eq i64 %2, %n
  br i1 %exitcond.not, label %bb9, label %bb4, !llvm.loop !7
}

attributes #0 = { nofree norecurse nosync nounwind nonlazybind memory(argmem: readwrite) uwtable "probe-stack"="inline-asm" "target-cpu"="x86-64" }
attributes #1 = { nofree norecurse nosync nounwind nonlazybind memory(argmem: read) uwtable "probe-stack"="inline-asm" "target-cpu"="x86-64" }

!llvm.module.flags = !{!0, !1}
!llvm.ident = !{!2}

!0 = !{i32 8, !"PIC Level", i32 2}
!1 = !{i32 2, !"RtLibUseGOT", i32 1}
!2 = !{!"rustc version 1.95.0 (59807616e 2026-04-14)"}
!3 = !{}
!4 = distinct !{!4, !5}
!5 = !{!"llvm.loop.peeled.count", i32 1}
!6 = distinct !{!6, !5}
!7 = distinct !{!7, !8}
!8 = !{!"llvm.loop.peeled.count", i32 2}
