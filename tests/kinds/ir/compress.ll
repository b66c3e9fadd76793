; Written by tests/kinds/regenerate, from source with the Adler-32 checksum 2a058226.
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

define noundef i64 @compact_in_place(ptr noalias noundef nonnull align 4 captures(none) %a, i64 noundef %n) unnamed_addr #0 {
start:
  %_84.not = icmp eq i64 %n, 0
  br i1 %_84.not, label %bb6, label %bb5

bb6:
  %kept.sroa.0.0.lcssa = phi i64 [ 0, %start ], [ %kept.sroa.0.1, %bb4 ]
  ret i64 %kept.sroa.0.0.lcssa

bb5:
  %kept.sroa.0.06 = phi i64 [ %kept.sroa.0.1, %bb4 ], [ 0, %start ]
  %iter.sroa.0.05 = phi i64 [ %0, %bb4 ], [ 0, %start ]
  %0 = add nuw i64 %iter.sroa.0.05, 1
  %_12 = getelementptr inbounds i32, ptr %a, i64 %iter.sroa.0.05
  %_5 = load i32, ptr %_12, align 4, !noundef !3
  %1 = icmp eq i32 %_5, 0
  br i1 %1, label %bb4, label %bb2

bb2:
  %_23 = getelementptr inbounds i32, ptr %a, i64 %kept.sroa.0.06
  store i32 %_5, ptr %_23, align 4
  %2 = add i64 %kept.sroa.0.06, 1
  br label %bb4

bb4:
  %kept.sroa.0.1 = phi i64 [ %kept.sroa.0.06, %bb5 ], [ %2, %bb2 ]
  %exitcond.not = icmp eq i64 %0, %n
  br i1 %exitcond.not, label %bb6, label %bb5
}

define noundef i64 @condition_on_what_was_kept(ptr noalias noundef nonnull align 4 captures(none) %out, ptr noalias noundef nonnull readonly align 4 captures(none) %a, i64 noundef %n) unnamed_addr #0 {
start:
  %_145.not = icmp eq i64 %n, 0
  br i1 %_145.not, label %bb6, label %bb5

bb6:
  %kept.sroa.0.0.lcssa = phi i64 [ 0, %start ], [ %kept.sroa.0.1, %bb4 ]
  ret i64 %kept.sroa.0.0.lcssa

bb5:
  %kept.sroa.0.07 = phi i64 [ %kept.sroa.0.1, %bb4 ], [ 0, %start ]
  %iter.sroa.0.06 = phi i64 [ %0, %bb4 ], [ 0, %start ]
  %0 = add nuw i64 %iter.sroa.0.06, 1
  %_18 = getelementptr inbounds i32, ptr %out, i64 %kept.sroa.0.07
  %_7 = load i32, ptr %_18, align 4, !noundef !3
  %_24 = getelementptr inbounds i32, ptr %a, i64 %iter.sroa.0.06
  %_10 = load i32, ptr %_24, align 4, !noundef !3
  %_9 = add i32 %_10, 2
  %_6 = icmp slt i32 %_7, %_9
  br i1 %_6, label %bb2, label %bb4

bb2:
  %_12 = add i64 %kept.sroa.0.07, 1
  %_35 = getelementptr inbounds i32, ptr %out, i64 %_12
  %1 = mul i32 %_10, 3
  store i32 %1, ptr %_35, align 4
  br label %bb4

bb4:
  %kept.sroa.0.1 = phi i64 [ %_12, %bb2 ], [ %kept.sroa.0.07, %bb5 ]
  %exitcond.not = icmp eq i64 %0, %n
  br i1 %exitcond.not, label %bb6, label %bb5
}

define noundef i64 @count_by_a_bit(ptr noalias noundef nonnull writeonly align 4 captures(none) %rows, ptr noalias noundef nonnull readonly align 1 captures(none) %valid, i64 noundef %n) unnamed_addr #0 {
start:
  %_134.not = icmp eq i64 %n, 0
  br i1 %_134.not, label %bb3, label %bb2

bb3:
  %kept.sroa.0.0.lcssa = phi i64 [ 0, %start ], [ %4, %bb2 ]
  ret i64 %kept.sroa.0.0.lcssa

bb2:
  %kept.sroa.0.06 = phi i64 [ %4, %bb2 ], [ 0, %start ]
  %iter.sroa.0.05 = phi i64 [ %0, %bb2 ], [ 0, %start ]
  %0 = add nuw i64 %iter.sroa.0.05, 1
  %_17 = getelementptr inbounds i32, ptr %rows, i64 %kept.sroa.0.06
  %1 = trunc i64 %iter.sroa.0.05 to i32
  store i32 %1, ptr %_17, align 4
  %_11 = lshr i64 %iter.sroa.0.05, 3
  %_23 = getelementptr inbounds nuw i8, ptr %valid, i64 %_11
  %_10 = load i8, ptr %_23, align 1, !noundef !3
  %2 = trunc i64 %iter.sroa.0.05 to i8
  %3 = and i8 %2, 7
  %_9 = lshr i8 %_10, %3
  %_8 = and i8 %_9, 1
  %_7 = zext nneg i8 %_8 to i64
  %4 = add i64 %kept.sroa.0.06, %_7
  %exitcond.not = icmp eq i64 %0, %n
  br i1 %exitcond.not, label %bb3, label %bb2
}

define noundef i64 @count_by_the_sign_bit(ptr noalias noundef nonnull writeonly align 4 captures(none) %out, ptr noalias noundef nonnull readonly align 4 captures(none) %a, i64 noundef %n) unnamed_addr #0 {
start:
  %_114.not = icmp eq i64 %n, 0
  br i1 %_114.not, label %bb3, label %bb2

bb3:
  %kept.sroa.0.0.lcssa = phi i64 [ 0, %start ], [ %1, %bb2 ]
  ret i64 %kept.sroa.0.0.lcssa

bb2:
  %kept.sroa.0.06 = phi i64 [ %1, %bb2 ], [ 0, %start ]
  %iter.sroa.0.05 = phi i64 [ %0, %bb2 ], [ 0, %start ]
  %0 = add nuw i64 %iter.sroa.0.05, 1
  %_15 = getelementptr inbounds i32, ptr %a, i64 %iter.sroa.0.05
  %_6 = load i32, ptr %_15, align 4, !noundef !3
  %_21 = getelementptr inbounds i32, ptr %out, i64 %kept.sroa.0.06
  store i32 %_6, ptr %_21, align 4
  %_6.lobit = lshr i32 %_6, 31
  %_8 = zext nneg i32 %_6.lobit to i64
  %1 = add i64 %kept.sroa.0.06, %_8
  %exitcond.not = icmp eq i64 %0, %n
  br i1 %exitcond.not, label %bb3, label %bb2
}

define noundef i64 @downwards_without_branches(ptr noalias noundef nonnull writeonly align 8 captures(none) %out, ptr noalias noundef nonnull readonly align 8 captures(none) %a, i64 noundef %n) unnamed_addr #0 {
start:
  %_114.not = icmp eq i64 %n, 0
  br i1 %_114.not, label %bb3, label %bb2

bb3:
  %at.sroa.0.0.lcssa = phi i64 [ 0, %start ], [ %1, %bb2 ]
  ret i64 %at.sroa.0.0.lcssa

bb2:
  %at.sroa.0.06 = phi i64 [ %1, %bb2 ], [ %n, %start ]
  %iter.sroa.0.05 = phi i64 [ %0, %bb2 ], [ 0, %start ]
  %0 = add nuw i64 %iter.sroa.0.05, 1
  %_15 = getelementptr inbounds i64, ptr %a, i64 %iter.sroa.0.05
  %_6 = load i64, ptr %_15, align 8, !noundef !3
  %_21 = getelementptr inbounds i64, ptr %out, i64 %at.sroa.0.06
  store i64 %_6, ptr %_21, align 8
  %_9 = and i64 %_6, 1
  %1 = sub i64 %at.sroa.0.06, %_9
  %exitcond.not = icmp eq i64 %0, %n
  br i1 %exitcond.not, label %bb3, label %bb2
}

define noundef i64 @drop_repeats(ptr noalias noundef nonnull writeonly align 4 captures(none) %out, ptr noalias noundef nonnull readonly align 4 captures(none) %a, i64 noundef %n) unnamed_addr #0 {
start:
  %_125.not = icmp eq i64 %n, 0
  br i1 %_125.not, label %bb6, label %bb5

bb6:
  %kept.sroa.0.0.lcssa = phi i64 [ 0, %start ], [ %kept.sroa.0.1, %bb4 ]
  ret i64 %kept.sroa.0.0.lcssa

bb5:
  %kept.sroa.0.08 = phi i64 [ %kept.sroa.0.1, %bb4 ], [ 0, %start ]
  %iter.sroa.0.07 = phi i64 [ %0, %bb4 ], [ 0, %start ]
  %last.sroa.0.06 = phi i32 [ %last.sroa.0.1, %bb4 ], [ -1, %start ]
  %0 = add nuw i64 %iter.sroa.0.07, 1
  %_16 = getelementptr inbounds i32, ptr %a, i64 %iter.sroa.0.07
  %_7 = load i32, ptr %_16, align 4, !noundef !3
  %_6.not = icmp eq i32 %_7, %last.sroa.0.06
  br i1 %_6.not, label %bb4, label %bb2

bb2:
  %_27 = getelementptr inbounds i32, ptr %out, i64 %kept.sroa.0.08
  store i32 %_7, ptr %_27, align 4
  %1 = add i64 %kept.sroa.0.08, 1
  br label %bb4

bb4:
  %last.sroa.0.1 = phi i32 [ %_7, %bb2 ], [ %last.sroa.0.06, %bb5 ]
  %kept.sroa.0.1 = phi i64 [ %1, %bb2 ], [ %kept.sroa.0.08, %bb5 ]
  %exitcond.not = icmp eq i64 %0, %n
  br i1 %exitcond.not, label %bb6, label %bb5
}

define void @ends_that_cross(ptr noalias noundef nonnull writeonly align 4 captures(none) %out, ptr noalias noundef nonnull readonly align 4 captures(none) %a, i64 noundef %end, i64 noundef %n) unnamed_addr #0 {
start:
  %_134.not = icmp eq i64 %n, 0
  br i1 %_134.not, label %bb6, label %bb5.preheader

bb5.preheader:
  %0 = add i64 %end, 1
  br label %bb5

bb6:
  ret void

bb5:
  %low.sroa.0.07 = phi i64 [ %low.sroa.0.1, %bb4 ], [ 1, %bb5.preheader ]
  %high.sroa.0.06 = phi i64 [ %high.sroa.0.1, %bb4 ], [ %0, %bb5.preheader ]
  %iter.sroa.0.05 = phi i64 [ %1, %bb4 ], [ 0, %bb5.preheader ]
  %1 = add nuw i64 %iter.sroa.0.05, 1
  %_17 = getelementptr inbounds i32, ptr %a, i64 %iter.sroa.0.05
  %_10 = load i32, ptr %_17, align 4, !noundef !3
  %_9 = icmp slt i32 %_10, 0
  br i1 %_9, label %bb2, label %bb3

bb3:
  %2 = add i64 %high.sroa.0.06, -1
  %_29 = getelementptr inbounds i32, ptr %out, i64 %2
  %3 = trunc i64 %iter.sroa.0.05 to i32
  store i32 %3, ptr %_29, align 4
  br label %bb4

bb2:
  %_23 = getelementptr inbounds i32, ptr %out, i64 %low.sroa.0.07
  %4 = trunc i64 %iter.sroa.0.05 to i32
  store i32 %4, ptr %_23, align 4
  %5 = add i64 %low.sroa.0.07, 1
  br label %bb4

bb4:
  %high.sroa.0.1 = phi i64 [ %high.sroa.0.06, %bb2 ], [ %2, %bb3 ]
  %low.sroa.0.1 = phi i64 [ %5, %bb2 ], [ %low.sroa.0.07, %bb3 ]
  %exitcond.not = icmp eq i64 %1, %n
  br i1 %exitcond.not, label %bb6, label %bb5
}

define noundef i32 @expand_and_sum(ptr noalias noundef nonnull writeonly align 4 captures(none) %out, ptr noalias noundef nonnull readonly align 1 captures(none) %present, ptr noalias noundef nonnull readonly align 4 captures(none) %dense, i64 noundef %n) unnamed_addr #0 {
start:
  %_134.not = icmp eq i64 %n, 0
  br i1 %_134.not, label %bb6, label %bb5

bb6:
  %sum.sroa.0.0.lcssa = phi i32 [ 0, %start ], [ %4, %bb4 ]
  ret i32 %sum.sroa.0.0.lcssa

bb5:
  %sum.sroa.0.07 = phi i32 [ %4, %bb4 ], [ 0, %start ]
  %next.sroa.0.06 = phi i64 [ %next.sroa.0.1, %bb4 ], [ 0, %start ]
  %iter.sroa.0.05 = phi i64 [ %0, %bb4 ], [ 0, %start ]
  %0 = add nuw i64 %iter.sroa.0.05, 1
  %_17 = getelementptr inbounds i8, ptr %present, i64 %iter.sroa.0.05
  %_9 = load i8, ptr %_17, align 1, !noundef !3
  %1 = icmp eq i8 %_9, 0
  br i1 %1, label %bb4, label %bb3

bb3:
  %2 = add i64 %next.sroa.0.06, 1
  %_23 = getelementptr inbounds i32, ptr %dense, i64 %next.sroa.0.06
  %3 = load i32, ptr %_23, align 4, !noundef !3
  br label %bb4

bb4:
  %_8.sroa.0.0 = phi i32 [ %3, %bb3 ], [ -1, %bb5 ]
  %next.sroa.0.1 = phi i64 [ %2, %bb3 ], [ %next.sroa.0.06, %bb5 ]
  %_29 = getelementptr inbounds i32, ptr %out, i64 %iter.sroa.0.05
  store i32 %_8.sroa.0.0, ptr %_29, align 4
  %4 = add i32 %_8.sroa.0.0, %sum.sroa.0.07
  %exitcond.not = icmp eq i64 %0, %n
  br i1 %exitcond.not, label %bb6, label %bb5
}

define void @expand_downwards(ptr noalias noundef nonnull writeonly align 4 captures(none) %out, ptr noalias noundef nonnull readonly align 1 captures(none) %present, ptr noalias noundef nonnull readonly align 4 captures(none) %dense, i64 noundef %n) unnamed_addr #0 {
start:
  %_113.not = icmp eq i64 %n, 0
  br i1 %_113.not, label %bb6, label %bb5

bb6:
  ret void

bb5:
  %at.sroa.0.05 = phi i64 [ %at.sroa.0.1, %bb4 ], [ %n, %start ]
  %iter.sroa.0.04 = phi i64 [ %0, %bb4 ], [ 0, %start ]
  %0 = add nuw i64 %iter.sroa.0.04, 1
  %_15 = getelementptr inbounds i8, ptr %present, i64 %iter.sroa.0.04
  %_9 = load i8, ptr %_15, align 1, !noundef !3
  %1 = icmp eq i8 %_9, 0
  br i1 %1, label %bb4, label %bb2

bb2:
  %2 = add i64 %at.sroa.0.05, -1
  %_21 = getelementptr inbounds float, ptr %dense, i64 %2
  %3 = load float, ptr %_21, align 4, !noundef !3
  br label %bb4

bb4:
  %_8.sroa.0.0 = phi float [ %3, %bb2 ], [ 0.000000e+00, %bb5 ]
  %at.sroa.0.1 = phi i64 [ %2, %bb2 ], [ %at.sroa.0.05, %bb5 ]
  %_27 = getelementptr inbounds float, ptr %out, i64 %iter.sroa.0.04
  store float %_8.sroa.0.0, ptr %_27, align 4
  %exitcond.not = icmp eq i64 %0, %n
  br i1 %exitcond.not, label %bb6, label %bb5
}

define noundef i64 @filter(ptr noalias noundef nonnull writeonly align 4 captures(none) %out, ptr noalias noundef nonnull readonly align 4 captures(none) %a, i64 noundef %n) unnamed_addr #0 {
start:
  %_104.not = icmp eq i64 %n, 0
  br i1 %_104.not, label %bb6, label %bb5

bb6:
  %kept.sroa.0.0.lcssa = phi i64 [ 0, %start ], [ %kept.sroa.0.1, %bb4 ]
  ret i64 %kept.sroa.0.0.lcssa

bb5:
  %kept.sroa.0.06 = phi i64 [ %kept.sroa.0.1, %bb4 ], [ 0, %start ]
  %iter.sroa.0.05 = phi i64 [ %0, %bb4 ], [ 0, %start ]
  %0 = add nuw i64 %iter.sroa.0.05, 1
  %_14 = getelementptr inbounds float, ptr %a, i64 %iter.sroa.0.05
  %_7 = load float, ptr %_14, align 4, !noundef !3
  %_6 = fcmp ogt float %_7, 0.000000e+00
  br i1 %_6, label %bb2, label %bb4

bb2:
  %_25 = getelementptr inbounds float, ptr %out, i64 %kept.sroa.0.06
  store float %_7, ptr %_25, align 4
  %1 = add i64 %kept.sroa.0.06, 1
  br label %bb4

bb4:
  %kept.sroa.0.1 = phi i64 [ %1, %bb2 ], [ %kept.sroa.0.06, %bb5 ]
  %exitcond.not = icmp eq i64 %0, %n
  br i1 %exitcond.not, label %bb6, label %bb5
}

define noundef range(i64 0, 2305843009213693952) i64 @filter_by_pointers(ptr noalias noundef nonnull align 8 %out, ptr noalias noundef nonnull readonly align 8 captures(address) %a, i64 noundef %n) unnamed_addr #0 {
start:
  %.idx = shl i64 %n, 3
  %0 = getelementptr i8, ptr %a, i64 %.idx
  %_21.not6 = icmp eq i64 %.idx, 0
  br i1 %_21.not6, label %bb6, label %bb2

bb6:
  %to.sroa.0.0.lcssa = phi ptr [ %out, %start ], [ %to.sroa.0.1, %bb5 ]
  %_32 = ptrtoint ptr %to.sroa.0.0.lcssa to i64
  %_33 = ptrtoint ptr %out to i64
  %_31 = sub i64 %_32, %_33
  %_05 = lshr i64 %_31, 3
  ret i64 %_05

bb2:
  %to.sroa.0.08 = phi ptr [ %to.sroa.0.1, %bb5 ], [ %out, %start ]
  %from.sroa.0.07 = phi ptr [ %1, %bb5 ], [ %a, %start ]
  %1 = getelementptr i8, ptr %from.sroa.0.07, i64 8
  %x = load i64, ptr %from.sroa.0.07, align 8, !noundef !3
  %_6 = and i64 %x, 3
  %2 = icmp eq i64 %_6, 0
  br i1 %2, label %bb5, label %bb3

bb3:
  %3 = getelementptr i8, ptr %to.sroa.0.08, i64 8
  %_7 = lshr i64 %x, 2
  store i64 %_7, ptr %to.sroa.0.08, align 8
  br label %bb5

bb5:
  %to.sroa.0.1 = phi ptr [ %to.sroa.0.08, %bb2 ], [ %3, %bb3 ]
  %_21.not = icmp eq ptr %1, %0
  br i1 %_21.not, label %bb6, label %bb2
}

define noundef i64 @filter_downwards(ptr noalias noundef nonnull writeonly align 4 captures(none) %out, ptr noalias noundef nonnull readonly align 4 captures(none) %a, i64 noundef %0) unnamed_addr #0 {
start:
  %_10.not6 = icmp eq i64 %0, 0
  br i1 %_10.not6, label %bb6, label %bb5

bb6:
  %at.sroa.0.0.lcssa = phi i64 [ 0, %start ], [ %at.sroa.0.1, %bb4 ]
  ret i64 %at.sroa.0.0.lcssa

bb5:
  %n.sroa.0.08 = phi i64 [ %_11, %bb4 ], [ %0, %start ]
  %at.sroa.0.07 = phi i64 [ %at.sroa.0.1, %bb4 ], [ %0, %start ]
  %_11 = add i64 %n.sroa.0.08, -1
  %_14 = getelementptr inbounds i32, ptr %a, i64 %_11
  %_7 = load i32, ptr %_14, align 4, !noundef !3
  %_6 = icmp sgt i32 %_7, 7
  br i1 %_6, label %bb2, label %bb4

bb2:
  %1 = add i64 %at.sroa.0.07, -1
  %_25 = getelementptr inbounds i32, ptr %out, i64 %1
  store i32 %_7, ptr %_25, align 4
  br label %bb4

bb4:
  %at.sroa.0.1 = phi i64 [ %1, %bb2 ], [ %at.sroa.0.07, %bb5 ]
  %_10.not = icmp eq i64 %_11, 0
  br i1 %_10.not, label %bb6, label %bb5
}

define noundef i64 @filter_from_the_end(ptr noalias noundef nonnull writeonly align 4 captures(none) %keys, ptr noalias noundef nonnull writeonly align 8 captures(none) %rows, ptr noalias noundef nonnull readonly align 4 captures(none) %a, i64 noundef %0) unnamed_addr #0 {
start:
  %_12.not6 = icmp eq i64 %0, 0
  br i1 %_12.not6, label %bb6, label %bb5

bb6:
  %kept.sroa.0.0.lcssa = phi i64 [ 0, %start ], [ %kept.sroa.0.1, %bb4 ]
  ret i64 %kept.sroa.0.0.lcssa

bb5:
  %n.sroa.0.08 = phi i64 [ %_13, %bb4 ], [ %0, %start ]
  %kept.sroa.0.07 = phi i64 [ %kept.sroa.0.1, %bb4 ], [ 0, %start ]
  %_13 = add i64 %n.sroa.0.08, -1
  %_16 = getelementptr inbounds i32, ptr %a, i64 %_13
  %_8 = load i32, ptr %_16, align 4, !noundef !3
  %_7 = icmp slt i32 %_8, 0
  br i1 %_7, label %bb2, label %bb4

bb2:
  %_27 = getelementptr inbounds i32, ptr %keys, i64 %kept.sroa.0.07
  store i32 %_8, ptr %_27, align 4
  %_33 = getelementptr inbounds i64, ptr %rows, i64 %kept.sroa.0.07
  store i64 %_13, ptr %_33, align 8
  %1 = add i64 %kept.sroa.0.07, 1
  br label %bb4

bb4:
  %kept.sroa.0.1 = phi i64 [ %1, %bb2 ], [ %kept.sroa.0.07, %bb5 ]
  %_12.not = icmp eq i64 %_13, 0
  br i1 %_12.not, label %bb6, label %bb5
}

define void @merge_by_pointers(ptr noalias noundef nonnull writeonly align 4 captures(none) %out, ptr noalias noundef nonnull readonly align 1 captures(none) %first, ptr noalias noundef nonnull readonly align 4 captures(none) %a, ptr noalias noundef nonnull readonly align 4 captures(none) %b, i64 noundef %n) unnamed_addr #1 {
start:
  %_187.not = icmp eq i64 %n, 0
  br i1 %_187.not, label %bb8, label %bb7

bb8:
  ret void

bb7:
  %iter.sroa.0.010 = phi i64 [ %0, %bb7 ], [ 0, %start ]
  %b2.sroa.0.09 = phi ptr [ %b2.sroa.0.1, %bb7 ], [ %b, %start ]
  %a1.sroa.0.08 = phi ptr [ %a1.sroa.0.1, %bb7 ], [ %a, %start ]
  %0 = add nuw i64 %iter.sroa.0.010, 1
  %_22 = getelementptr inbounds i8, ptr %first, i64 %iter.sroa.0.010
  %_9 = load i8, ptr %_22, align 1, !noundef !3
  %1 = icmp eq i8 %_9, 0
  %a1.sroa.0.1.idx = select i1 %1, i64 0, i64 4
  %a1.sroa.0.1 = getelementptr i8, ptr %a1.sroa.0.08, i64 %a1.sroa.0.1.idx
  %_8.sroa.0.0.in = select i1 %1, ptr %b2.sroa.0.09, ptr %a1.sroa.0.08
  %b2.sroa.0.1.idx = select i1 %1, i64 4, i64 0
  %b2.sroa.0.1 = getelementptr i8, ptr %b2.sroa.0.09, i64 %b2.sroa.0.1.idx
  %_8.sroa.0.0 = load float, ptr %_8.sroa.0.0.in, align 4, !noundef !3
  %_36 = getelementptr inbounds float, ptr %out, i64 %iter.sroa.0.010
  store float %_8.sroa.0.0, ptr %_36, align 4
  %exitcond.not = icmp eq i64 %0, %n
  br i1 %exitcond.not, label %bb8, label %bb7
}

define noundef i64 @others_by_difference(ptr noalias noundef nonnull writeonly align 4 captures(none) %yes, ptr noalias noundef nonnull writeonly align 4 captures(none) %no, ptr noalias noundef nonnull readonly align 4 captures(none) %a, i64 noundef %n) unnamed_addr #0 {
start:
  %_125.not = icmp eq i64 %n, 0
  br i1 %_125.not, label %bb6, label %bb5

bb6:
  %kept.sroa.0.0.lcssa = phi i64 [ 0, %start ], [ %kept.sroa.0.1, %bb4 ]
  ret i64 %kept.sroa.0.0.lcssa

bb5:
  %kept.sroa.0.07 = phi i64 [ %kept.sroa.0.1, %bb4 ], [ 0, %start ]
  %iter.sroa.0.06 = phi i64 [ %0, %bb4 ], [ 0, %start ]
  %0 = add nuw i64 %iter.sroa.0.06, 1
  %_16 = getelementptr inbounds float, ptr %a, i64 %iter.sroa.0.06
  %_8 = load float, ptr %_16, align 4, !noundef !3
  %_7 = fcmp ogt float %_8, 0.000000e+00
  br i1 %_7, label %bb2, label %bb3

bb3:
  %_10 = sub i64 %iter.sroa.0.06, %kept.sroa.0.07
  %_28 = getelementptr inbounds i32, ptr %no, i64 %_10
  %1 = trunc i64 %iter.sroa.0.06 to i32
  store i32 %1, ptr %_28, align 4
  br label %bb4

bb2:
  %_22 = getelementptr inbounds i32, ptr %yes, i64 %kept.sroa.0.07
  %2 = trunc i64 %iter.sroa.0.06 to i32
  store i32 %2, ptr %_22, align 4
  %3 = add i64 %kept.sroa.0.07, 1
  br label %bb4

bb4:
  %kept.sroa.0.1 = phi i64 [ %3, %bb2 ], [ %kept.sroa.0.07, %bb3 ]
  %exitcond.not = icmp eq i64 %0, %n
  br i1 %exitcond.not, label %bb6, label %bb5
}

define noundef i64 @partition(ptr noalias noundef nonnull writeonly align 4 captures(none) %low, ptr noalias noundef nonnull writeonly align 4 captures(none) %high, ptr noalias noundef nonnull readonly align 4 captures(none) %a, i64 noundef %n) unnamed_addr #0 {
start:
  %_145.not = icmp eq i64 %n, 0
  br i1 %_145.not, label %bb6, label %bb5

bb6:
  %lows.sroa.0.0.lcssa = phi i64 [ 0, %start ], [ %lows.sroa.0.1, %bb4 ]
  ret i64 %lows.sroa.0.0.lcssa

bb5:
  %lows.sroa.0.08 = phi i64 [ %lows.sroa.0.1, %bb4 ], [ 0, %start ]
  %highs.sroa.0.07 = phi i64 [ %highs.sroa.0.1, %bb4 ], [ 0, %start ]
  %iter.sroa.0.06 = phi i64 [ %0, %bb4 ], [ 0, %start ]
  %0 = add nuw i64 %iter.sroa.0.06, 1
  %_18 = getelementptr inbounds i32, ptr %a, i64 %iter.sroa.0.06
  %_9 = load i32, ptr %_18, align 4, !noundef !3
  %_8 = icmp slt i32 %_9, 5
  br i1 %_8, label %bb2, label %bb3

bb3:
  %_40 = getelementptr inbounds i32, ptr %high, i64 %highs.sroa.0.07
  %1 = add nuw i32 %_9, 1
  store i32 %1, ptr %_40, align 4
  %2 = add i64 %highs.sroa.0.07, 1
  br label %bb4

bb2:
  %_29 = getelementptr inbounds i32, ptr %low, i64 %lows.sroa.0.08
  store i32 %_9, ptr %_29, align 4
  %3 = add i64 %lows.sroa.0.08, 1
  br label %bb4

bb4:
  %highs.sroa.0.1 = phi i64 [ %highs.sroa.0.07, %bb2 ], [ %2, %bb3 ]
  %lows.sroa.0.1 = phi i64 [ %3, %bb2 ], [ %lows.sroa.0.08, %bb3 ]
  %exitcond.not = icmp eq i64 %0, %n
  br i1 %exitcond.not, label %bb6, label %bb5
}

define noundef i64 @partition_from_both_ends(ptr noalias noundef nonnull writeonly align 4 captures(none) %out, ptr noalias noundef nonnull readonly align 4 captures(none) %a, i64 noundef %0, i64 noundef %n) unnamed_addr #0 {
start:
  %_135.not = icmp eq i64 %n, 0
  br i1 %_135.not, label %bb6, label %bb5

bb6:
  %low.sroa.0.0.lcssa = phi i64 [ 0, %start ], [ %low.sroa.0.1, %bb4 ]
  ret i64 %low.sroa.0.0.lcssa

bb5:
  %end.sroa.0.08 = phi i64 [ %end.sroa.0.1, %bb4 ], [ %0, %start ]
  %low.sroa.0.07 = phi i64 [ %low.sroa.0.1, %bb4 ], [ 0, %start ]
  %iter.sroa.0.06 = phi i64 [ %1, %bb4 ], [ 0, %start ]
  %1 = add nuw i64 %iter.sroa.0.06, 1
  %_17 = getelementptr inbounds i32, ptr %a, i64 %iter.sroa.0.06
  %_8 = load i32, ptr %_17, align 4, !noundef !3
  %_7 = icmp slt i32 %_8, 0
  br i1 %_7, label %bb2, label %bb3

bb3:
  %2 = add i64 %end.sroa.0.08, -1
  %_39 = getelementptr inbounds i32, ptr %out, i64 %2
  store i32 %_8, ptr %_39, align 4
  br label %bb4

bb2:
  %_28 = getelementptr inbounds i32, ptr %out, i64 %low.sroa.0.07
  store i32 %_8, ptr %_28, align 4
  %3 = add i64 %low.sroa.0.07, 1
  br label %bb4

bb4:
  %low.sroa.0.1 = phi i64 [ %3, %bb2 ], [ %low.sroa.0.07, %bb3 ]
  %end.sroa.0.1 = phi i64 [ %end.sroa.0.08, %bb2 ], [ %2, %bb3 ]
  %exitcond.not = icmp eq i64 %1, %n
  br i1 %exitcond.not, label %bb6, label %bb5
}

define noundef i32 @selection_without_branches(ptr noalias noundef nonnull writeonly align 4 captures(none) %rows, ptr noalias noundef nonnull readonly align 8 captures(none) %a, ptr noalias noundef nonnull readonly align 8 captures(none) %b, i32 noundef %n) unnamed_addr #0 {
start:
  %_124.not = icmp eq i32 %n, 0
  br i1 %_124.not, label %bb3, label %bb2.preheader

bb2.preheader:
  %wide.trip.count = zext i32 %n to i64
  br label %bb2

bb3:
  %kept.sroa.0.0.lcssa = phi i32 [ 0, %start ], [ %1, %bb2 ]
  ret i32 %kept.sroa.0.0.lcssa

bb2:
  %indvars.iv = phi i64 [ 0, %bb2.preheader ], [ %indvars.iv.next, %bb2 ]
  %kept.sroa.0.06 = phi i32 [ 0, %bb2.preheader ], [ %1, %bb2 ]
  %indvars.iv.next = add nuw nsw i64 %indvars.iv, 1
  %_20 = zext i32 %kept.sroa.0.06 to i64
  %_16 = getelementptr inbounds nuw i32, ptr %rows, i64 %_20
  %0 = trunc nuw i64 %indvars.iv to i32
  store i32 %0, ptr %_16, align 4
  %_22 = getelementptr inbounds nuw i64, ptr %b, i64 %indvars.iv
  %_10 = load i64, ptr %_22, align 8, !noundef !3
  %_28 = getelementptr inbounds nuw i64, ptr %a, i64 %indvars.iv
  %_11 = load i64, ptr %_28, align 8, !noundef !3
  %_9 = icmp sge i64 %_10, %_11
  %_8 = zext i1 %_9 to i32
  %1 = add i32 %kept.sroa.0.06, %_8
  %exitcond.not = icmp eq i64 %indvars.iv.next, %wide.trip.count
  br i1 %exitcond.not, label %bb3, label %bb2
}

define noundef i64 @steps_of_any_size(ptr noalias noundef nonnull writeonly align 4 captures(none) %out, ptr noalias noundef nonnull readonly align 1 captures(none) %step, i64 noundef %n) unnamed_addr #0 {
start:
  %_94.not = icmp eq i64 %n, 0
  br i1 %_94.not, label %bb3, label %bb2

bb3:
  %at.sroa.0.0.lcssa = phi i64 [ 0, %start ], [ %2, %bb2 ]
  ret i64 %at.sroa.0.0.lcssa

bb2:
  %at.sroa.0.06 = phi i64 [ %2, %bb2 ], [ 0, %start ]
  %iter.sroa.0.05 = phi i64 [ %0, %bb2 ], [ 0, %start ]
  %0 = add nuw i64 %iter.sroa.0.05, 1
  %_13 = getelementptr inbounds i32, ptr %out, i64 %at.sroa.0.06
  %1 = trunc i64 %iter.sroa.0.05 to i32
  store i32 %1, ptr %_13, align 4
  %_19 = getelementptr inbounds i8, ptr %step, i64 %iter.sroa.0.05
  %_8 = load i8, ptr %_19, align 1, !noundef !3
  %_7 = zext i8 %_8 to i64
  %2 = add i64 %at.sroa.0.06, %_7
  %exitcond.not = icmp eq i64 %0, %n
  br i1 %exitcond.not, label %bb3, label %bb2
}

attributes #0 = { nofree norecurse nosync nounwind nonlazybind memory(argmem: readwrite) uwtable "probe-stack"="inline-asm" "target-cpu"="x86-64" }
attributes #1 = { nofree norecurse nosync nounwind nonlazybind memory(read, argmem: readwrite, inaccessiblemem: none, target_mem0: none, target_mem1: none) uwtable "probe-stack"="inline-asm" "target-cpu"="x86-64" }

!llvm.module.flags = !{!0, !1}
!llvm.ident = !{!2}

!0 = !{i32 8, !"PIC Level", i32 2}
!1 = !{i32 2, !"RtLibUseGOT", i32 1}
!2 = !{!"rustc version 1.95.0 (59807616e 2026-04-14)"}
!3 = !{}
