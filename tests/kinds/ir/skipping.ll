; Written by tests/kinds/regenerate, from source with the Adler-32 checksum 7810d27d.
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

define noundef i64 @lengths_of_runs(ptr noalias noundef nonnull writeonly align 4 captures(none) %out, ptr noalias noundef nonnull readonly align 1 captures(none) %a, i64 noundef %n) unnamed_addr #0 {
start:
  %_511.not = icmp eq i64 %n, 0
  br i1 %_511.not, label %bb9, label %bb3.preheader

bb3.preheader:
  %runs.sroa.0.013 = phi i64 [ %3, %bb8 ], [ 0, %start ]
  %i.sroa.0.012 = phi i64 [ %4, %bb8 ], [ 0, %start ]
  %0 = add nuw i64 %i.sroa.0.012, 1
  %umax = tail call i64 @llvm.umax.i64(i64 %n, i64 %0)
  br label %bb4

bb9:
  %runs.sroa.0.0.lcssa = phi i64 [ 0, %start ], [ %3, %bb8 ]
  ret i64 %runs.sroa.0.0.lcssa

bb4:
  %i.sroa.0.110 = phi i64 [ %i.sroa.0.012, %bb3.preheader ], [ %5, %bb5 ]
  %_15 = getelementptr inbounds i8, ptr %a, i64 %i.sroa.0.110
  %_10 = load i8, ptr %_15, align 1, !noundef !3
  %1 = icmp eq i8 %_10, 0
  br i1 %1, label %bb8, label %bb5

bb8:
  %i.sroa.0.1.lcssa = phi i64 [ %i.sroa.0.110, %bb4 ], [ %umax, %bb5 ]
  %_12 = sub i64 %i.sroa.0.1.lcssa, %i.sroa.0.012
  %_21 = getelementptr inbounds i32, ptr %out, i64 %runs.sroa.0.013
  %2 = trunc i64 %_12 to i32
  store i32 %2, ptr %_21, align 4
  %3 = add i64 %runs.sroa.0.013, 1
  %4 = add i64 %i.sroa.0.1.lcssa, 1
  %_5 = icmp ult i64 %4, %n
  br i1 %_5, label %bb3.preheader, label %bb9

bb5:
  %5 = add i64 %i.sroa.0.110, 1
  %exitcond.not = icmp eq i64 %5, %umax
  br i1 %exitcond.not, label %bb8, label %bb4
}

define noundef i16 @load_that_is_never_made(ptr noalias noundef nonnull readonly align 2 captures(none) %c, ptr noalias noundef nonnull readonly align 2 captures(none) %a, i64 noundef %n) unnamed_addr #1 {
start:
  %_83.not = icmp eq i64 %n, 0
  br i1 %_83.not, label %bb6, label %bb5

bb6:
  %sum.sroa.0.0.lcssa = phi i16 [ 0, %start ], [ %sum.sroa.0.1, %bb4 ]
  ret i16 %sum.sroa.0.0.lcssa

bb5:
  %sum.sroa.0.05 = phi i16 [ %sum.sroa.0.1, %bb4 ], [ 0, %start ]
  %iter.sroa.0.04 = phi i64 [ %0, %bb4 ], [ 0, %start ]
  %0 = add nuw i64 %iter.sroa.0.04, 1
  %_12 = getelementptr inbounds i16, ptr %c, i64 %iter.sroa.0.04
  %_6 = load i16, ptr %_12, align 2, !noundef !3
  %1 = icmp eq i16 %_6, 0
  br i1 %1, label %bb4, label %bb2

bb2:
  %_18 = getelementptr inbounds i16, ptr %a, i64 %iter.sroa.0.04
  %_7 = load i16, ptr %_18, align 2, !noundef !3
  %2 = add i16 %_7, %sum.sroa.0.05
  br label %bb4

bb4:
  %sum.sroa.0.1 = phi i16 [ %sum.sroa.0.05, %bb5 ], [ %2, %bb2 ]
  %exitcond.not = icmp eq i64 %0, %n
  br i1 %exitcond.not, label %bb6, label %bb5
}

define noundef i8 @load_that_stops_halfway(ptr noalias noundef nonnull readonly align 1 captures(none) %c, ptr noalias noundef nonnull readonly align 1 captures(none) %a, i64 noundef %n) unnamed_addr #1 {
start:
  %_103.not = icmp eq i64 %n, 0
  br i1 %_103.not, label %bb8, label %bb7

bb8:
  %sum.sroa.0.0.lcssa = phi i8 [ 0, %start ], [ %sum.sroa.0.1, %bb6 ]
  ret i8 %sum.sroa.0.0.lcssa

bb7:
  %sum.sroa.0.05 = phi i8 [ %sum.sroa.0.1, %bb6 ], [ 0, %start ]
  %iter.sroa.0.04 = phi i64 [ %0, %bb6 ], [ 0, %start ]
  %0 = add nuw i64 %iter.sroa.0.04, 1
  %_14 = getelementptr inbounds i8, ptr %c, i64 %iter.sroa.0.04
  %_6 = load i8, ptr %_14, align 1, !noundef !3
  %1 = icmp ne i8 %_6, 0
  %_8 = shl i64 %iter.sroa.0.04, 1
  %_7 = icmp ult i64 %_8, %n
  %or.cond = and i1 %_7, %1
  br i1 %or.cond, label %bb3, label %bb6

bb6:
  %sum.sroa.0.1 = phi i8 [ %2, %bb3 ], [ %sum.sroa.0.05, %bb7 ]
  %exitcond.not = icmp eq i64 %0, %n
  br i1 %exitcond.not, label %bb8, label %bb7

bb3:
  %_20 = getelementptr inbounds i8, ptr %a, i64 %iter.sroa.0.04
  %_9 = load i8, ptr %_20, align 1, !noundef !3
  %2 = xor i8 %_9, %sum.sroa.0.05
  br label %bb6
}

define void @nearly_always_update(ptr noalias noundef nonnull align 1 captures(none) %x, ptr noalias noundef nonnull align 1 captures(none) %y, ptr noalias noundef nonnull readonly align 1 captures(none) %level, ptr noalias noundef nonnull readonly align 1 captures(none) %step, i64 noundef %n) unnamed_addr #0 {
start:
  %_112.not = icmp eq i64 %n, 0
  br i1 %_112.not, label %bb6, label %bb5

bb6:
  ret void

bb5:
  %iter.sroa.0.03 = phi i64 [ %0, %bb4 ], [ 0, %start ]
  %0 = add nuw i64 %iter.sroa.0.03, 1
  %_15 = getelementptr inbounds i8, ptr %level, i64 %iter.sroa.0.03
  %_8 = load i8, ptr %_15, align 1, !noundef !3
  %1 = icmp eq i8 %_8, 0
  br i1 %1, label %bb4, label %bb2

bb2:
  %_21 = getelementptr inbounds i8, ptr %step, i64 %iter.sroa.0.03
  %_9 = load i8, ptr %_21, align 1, !noundef !3
  %_26 = getelementptr inbounds i8, ptr %x, i64 %iter.sroa.0.03
  %2 = load i8, ptr %_26, align 1, !noundef !3
  %3 = add i8 %2, %_9
  store i8 %3, ptr %_26, align 1
  %_36 = getelementptr inbounds i8, ptr %y, i64 %iter.sroa.0.03
  %4 = load i8, ptr %_36, align 1, !noundef !3
  %5 = xor i8 %4, %_9
  store i8 %5, ptr %_36, align 1
  br label %bb4

bb4:
  %exitcond.not = icmp eq i64 %0, %n
  br i1 %exitcond.not, label %bb6, label %bb5
}

define void @rare_division(ptr noalias noundef nonnull writeonly align 4 captures(none) %out, ptr noalias noundef nonnull readonly align 4 captures(none) %a, ptr noalias noundef nonnull readonly align 4 captures(none) %b, i64 noundef %n) unnamed_addr #0 {
start:
  %_152.not = icmp eq i64 %n, 0
  br i1 %_152.not, label %bb10, label %bb9

bb10:
  ret void

bb9:
  %iter.sroa.0.03 = phi i64 [ %0, %bb8 ], [ 0, %start ]
  %0 = add nuw i64 %iter.sroa.0.03, 1
  %_19 = getelementptr inbounds i32, ptr %b, i64 %iter.sroa.0.03
  %_9 = load i32, ptr %_19, align 4, !noundef !3
  %_8.not = icmp eq i32 %_9, 0
  br i1 %_8.not, label %bb8, label %bb2

bb2:
  %_25 = getelementptr inbounds i32, ptr %a, i64 %iter.sroa.0.03
  %_11 = load i32, ptr %_25, align 4, !noundef !3
  %_10 = and i32 %_11, 15
  %1 = icmp eq i32 %_10, 0
  br i1 %1, label %bb4, label %bb8

bb4:
  %2 = udiv i32 %_11, %_9
  br label %bb8

bb8:
  %_7.sroa.0.0 = phi i32 [ %2, %bb4 ], [ 1, %bb2 ], [ 1, %bb9 ]
  %_40 = getelementptr inbounds i32, ptr %out, i64 %iter.sroa.0.03
  store i32 %_7.sroa.0.0, ptr %_40, align 4
  %exitcond.not = icmp eq i64 %0, %n
  br i1 %exitcond.not, label %bb10, label %bb9
}

define void @rare_update(ptr noalias noundef nonnull align 4 captures(none) %x, ptr noalias noundef nonnull align 4 captures(none) %y, ptr noalias noundef nonnull readonly align 4 captures(none) %level, ptr noalias noundef nonnull readonly align 4 captures(none) %step, i64 noundef %n) unnamed_addr #0 {
start:
  %_122.not = icmp eq i64 %n, 0
  br i1 %_122.not, label %bb6, label %bb5

bb6:
  ret void

bb5:
  %iter.sroa.0.03 = phi i64 [ %0, %bb4 ], [ 0, %start ]
  %0 = add nuw i64 %iter.sroa.0.03, 1
  %_16 = getelementptr inbounds i32, ptr %level, i64 %iter.sroa.0.03
  %_8 = load i32, ptr %_16, align 4, !noundef !3
  %1 = icmp eq i32 %_8, 0
  br i1 %1, label %bb2, label %bb4

bb2:
  %_22 = getelementptr inbounds i32, ptr %step, i64 %iter.sroa.0.03
  %_9 = load i32, ptr %_22, align 4, !noundef !3
  %_27 = getelementptr inbounds i32, ptr %x, i64 %iter.sroa.0.03
  %2 = load i32, ptr %_27, align 4, !noundef !3
  %3 = add i32 %2, %_9
  store i32 %3, ptr %_27, align 4
  %_10.neg = mul i32 %_9, -3
  %_37 = getelementptr inbounds i32, ptr %y, i64 %iter.sroa.0.03
  %4 = load i32, ptr %_37, align 4, !noundef !3
  %5 = add i32 %4, %_10.neg
  store i32 %5, ptr %_37, align 4
  br label %bb4

bb4:
  %exitcond.not = icmp eq i64 %0, %n
  br i1 %exitcond.not, label %bb6, label %bb5
}

define noundef i64 @sum_by_a_filtering_iterator(ptr noalias noundef nonnull readonly align 4 captures(none) %a, i64 noundef %n) unnamed_addr #1 {
start:
  %_4.not811 = icmp eq i64 %n, 0
  br i1 %_4.not811, label %bb7, label %bb2.lr.ph

bb2.lr.ph:
  %sum.sroa.0.0.ph13 = phi i64 [ %1, %bb8 ], [ 0, %start ]
  %i.sroa.0.0.ph12 = phi i64 [ %2, %bb8 ], [ 0, %start ]
  br label %bb2

bb2:
  %i.sroa.0.09 = phi i64 [ %i.sroa.0.0.ph12, %bb2.lr.ph ], [ %0, %bb3 ]
  %_14 = getelementptr inbounds i32, ptr %a, i64 %i.sroa.0.09
  %_7 = load i32, ptr %_14, align 4, !noundef !3
  %_6 = icmp slt i32 %_7, 1
  br i1 %_6, label %bb3, label %bb8

bb3:
  %0 = add i64 %i.sroa.0.09, 1
  %_4.not = icmp eq i64 %0, %n
  br i1 %_4.not, label %bb7, label %bb2

bb8:
  %_11 = zext nneg i32 %_7 to i64
  %1 = add i64 %sum.sroa.0.0.ph13, %_11
  %2 = add i64 %i.sroa.0.09, 1
  %_4.not8 = icmp eq i64 %2, %n
  br i1 %_4.not8, label %bb7, label %bb2.lr.ph

bb7:
  %sum.sroa.0.0.ph.lcssa = phi i64 [ %sum.sroa.0.0.ph13, %bb3 ], [ 0, %start ], [ %1, %bb8 ]
  ret i64 %sum.sroa.0.0.ph.lcssa
}

define void @sums_of_runs(ptr noalias noundef nonnull writeonly align 4 captures(none) %out, ptr noalias noundef nonnull readonly align 4 captures(none) %a, i64 noundef %n) unnamed_addr #0 {
start:
  %_148.not = icmp eq i64 %n, 0
  br i1 %_148.not, label %bb9, label %bb8

bb9:
  ret void

bb8:
  %iter.sroa.0.09 = phi i64 [ %0, %bb7 ], [ 0, %start ]
  %0 = add nuw i64 %iter.sroa.0.09, 1
  br label %bb3

bb3:
  %i.sroa.0.07 = phi i64 [ %iter.sroa.0.09, %bb8 ], [ %3, %bb4 ]
  %sum.sroa.0.06 = phi i32 [ 0, %bb8 ], [ %2, %bb4 ]
  %_18 = getelementptr inbounds i32, ptr %a, i64 %i.sroa.0.07
  %_10 = load i32, ptr %_18, align 4, !noundef !3
  %1 = icmp eq i32 %_10, 0
  br i1 %1, label %bb7, label %bb4

bb7:
  %sum.sroa.0.0.lcssa = phi i32 [ %sum.sroa.0.06, %bb3 ], [ %2, %bb4 ]
  %_30 = getelementptr inbounds i32, ptr %out, i64 %iter.sroa.0.09
  store i32 %sum.sroa.0.0.lcssa, ptr %_30, align 4
  %exitcond10.not = icmp eq i64 %0, %n
  br i1 %exitcond10.not, label %bb9, label %bb8

bb4:
  %2 = add i32 %_10, %sum.sroa.0.06
  %3 = add i64 %i.sroa.0.07, 1
  %exitcond.not = icmp eq i64 %3, %n
  br i1 %exitcond.not, label %bb7, label %bb3
}

declare i64 @llvm.umax.i64(i64, i64) #2

attributes #0 = { nofree norecurse nosync nounwind nonlazybind memory(argmem: readwrite) uwtable "probe-stack"="inline-asm" "target-cpu"="x86-64" }
attributes #1 = { nofree norecurse nosync nounwind nonlazybind memory(argmem: read) uwtable "probe-stack"="inline-asm" "target-cpu"="x86-64" }
attributes #2 = { nocallback nocreateundeforpoison nofree nosync nounwind speculatable willreturn memory(none) }

!llvm.module.flags = !{!0, !1}
!llvm.ident = !{!2}

!0 = !{i32 8, !"PIC Level", i32 2}
!1 = !{i32 2, !"RtLibUseGOT", i32 1}
!2 = !{!"rustc version 1.95.0 (59807616e 2026-04-14)"}
!3 = !{}
