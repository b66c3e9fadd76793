; Written by tests/kinds/regenerate, from source with the Adler-32 checksum bde60148.
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

define noundef i64 @add_until_overflow(ptr noalias noundef nonnull writeonly align 4 captures(none) %out, ptr noalias noundef nonnull readonly align 4 captures(none) %a, ptr noalias noundef nonnull readonly align 4 captures(none) %b, i64 noundef %n) unnamed_addr #0 {
start:
  %_103.not = icmp eq i64 %n, 0
  br i1 %_103.not, label %bb2, label %bb3

bb3:
  %iter.sroa.0.04 = phi i64 [ %1, %bb7 ], [ 0, %start ]
  %_14 = getelementptr inbounds i32, ptr %a, i64 %iter.sroa.0.04
  %_8 = load i32, ptr %_14, align 4, !noundef !3
  %_20 = getelementptr inbounds i32, ptr %b, i64 %iter.sroa.0.04
  %_9 = load i32, ptr %_20, align 4, !noundef !3
  %0 = tail call { i32, i1 } @llvm.sadd.with.overflow.i32(i32 %_8, i32 %_9)
  %_27.1 = extractvalue { i32, i1 } %0, 1
  br i1 %_27.1, label %bb2, label %bb7, !prof !4

bb2:
  %i.sroa.0.0 = phi i64 [ 0, %start ], [ %iter.sroa.0.04, %bb3 ], [ %n, %bb7 ]
  ret i64 %i.sroa.0.0

bb7:
  %_27.0 = extractvalue { i32, i1 } %0, 0
  %1 = add nuw i64 %iter.sroa.0.04, 1
  %_29 = getelementptr inbounds i32, ptr %out, i64 %iter.sroa.0.04
  store i32 %_27.0, ptr %_29, align 4
  %exitcond.not = icmp eq i64 %1, %n
  br i1 %exitcond.not, label %bb2, label %bb3
}

define noundef i64 @bound_beyond_the_buffer(ptr noalias noundef nonnull readonly align 4 captures(none) %a, i64 noundef %bound) unnamed_addr #1 {
start:
  %_53.not = icmp eq i64 %bound, 0
  br i1 %_53.not, label %bb4, label %bb5

bb5:
  %iter.sroa.0.04 = phi i64 [ %1, %bb3 ], [ 0, %start ]
  %_9 = getelementptr inbounds i32, ptr %a, i64 %iter.sroa.0.04
  %_4 = load i32, ptr %_9, align 4, !noundef !3
  %0 = icmp eq i32 %_4, 100
  br i1 %0, label %bb4, label %bb3

bb4:
  %i.sroa.0.0 = phi i64 [ -1, %start ], [ %iter.sroa.0.04, %bb5 ], [ -1, %bb3 ]
  ret i64 %i.sroa.0.0

bb3:
  %1 = add nuw i64 %iter.sroa.0.04, 1
  %exitcond.not = icmp eq i64 %1, %bound
  br i1 %exitcond.not, label %bb4, label %bb5
}

define noundef range(i32 -255, 256) i32 @compare_strings(ptr noalias noundef nonnull readonly align 1 captures(none) %a, ptr noalias noundef nonnull readonly align 1 captures(none) %b) unnamed_addr #1 {
start:
  %_36 = load i8, ptr %a, align 1, !noundef !3
  %0 = icmp eq i8 %_36, 0
  br i1 %0, label %bb6, label %bb2

bb2:
  %_39 = phi i8 [ %_3, %bb3 ], [ %_36, %start ]
  %a1.sroa.0.08 = phi ptr [ %2, %bb3 ], [ %a, %start ]
  %b2.sroa.0.07 = phi ptr [ %3, %bb3 ], [ %b, %start ]
  %_6 = load i8, ptr %b2.sroa.0.07, align 1, !noundef !3
  %_4 = icmp eq i8 %_39, %_6
  br i1 %_4, label %bb3, label %bb6.loopexit

bb6.loopexit:
  %b2.sroa.0.0.lcssa.ph = phi ptr [ %3, %bb3 ], [ %b2.sroa.0.07, %bb2 ]
  %_3.lcssa.ph = phi i8 [ 0, %bb3 ], [ %_39, %bb2 ]
  %1 = zext i8 %_3.lcssa.ph to i32
  br label %bb6

bb6:
  %b2.sroa.0.0.lcssa = phi ptr [ %b, %start ], [ %b2.sroa.0.0.lcssa.ph, %bb6.loopexit ]
  %_3.lcssa = phi i32 [ 0, %start ], [ %1, %bb6.loopexit ]
  %_10 = load i8, ptr %b2.sroa.0.0.lcssa, align 1, !noundef !3
  %_9 = zext i8 %_10 to i32
  %_0 = sub nsw i32 %_3.lcssa, %_9
  ret i32 %_0

bb3:
  %2 = getelementptr i8, ptr %a1.sroa.0.08, i64 1
  %3 = getelementptr i8, ptr %b2.sroa.0.07, i64 1
  %_3 = load i8, ptr %2, align 1, !noundef !3
  %4 = icmp eq i8 %_3, 0
  br i1 %4, label %bb6.loopexit, label %bb2
}

define noundef i64 @end_of_line_by_pointer(ptr noalias noundef nonnull readonly align 1 captures(address, read_provenance) %text) unnamed_addr #1 {
start:
  br label %bb1

bb1:
  %at.sroa.0.0 = phi ptr [ %text, %start ], [ %0, %bb3 ]
  %_2 = load i8, ptr %at.sroa.0.0, align 1, !noundef !3
  switch i8 %_2, label %bb3 [
    i8 0, label %bb6
    i8 10, label %bb6
  ]

bb6:
  %_10 = ptrtoint ptr %at.sroa.0.0 to i64
  %_11 = ptrtoint ptr %text to i64
  %_0 = sub i64 %_10, %_11
  ret i64 %_0

bb3:
  %0 = getelementptr i8, ptr %at.sroa.0.0, i64 1
  br label %bb1
}

define noundef i64 @exit_on_a_lookup(ptr noalias noundef nonnull readonly align 4 captures(none) %table, ptr noalias noundef nonnull readonly align 1 captures(none) %code, i64 noundef %n) unnamed_addr #1 {
start:
  %_73.not = icmp eq i64 %n, 0
  br i1 %_73.not, label %bb4, label %bb5

bb5:
  %iter.sroa.0.04 = phi i64 [ %1, %bb3 ], [ 0, %start ]
  %_11 = getelementptr inbounds i8, ptr %code, i64 %iter.sroa.0.04
  %_6 = load i8, ptr %_11, align 1, !noundef !3
  %_21 = zext i8 %_6 to i64
  %_17 = getelementptr inbounds nuw i32, ptr %table, i64 %_21
  %_5 = load i32, ptr %_17, align 4, !noundef !3
  %0 = icmp eq i32 %_5, 0
  br i1 %0, label %bb4, label %bb3

bb4:
  %i.sroa.0.0 = phi i64 [ 0, %start ], [ %iter.sroa.0.04, %bb5 ], [ %n, %bb3 ]
  ret i64 %i.sroa.0.0

bb3:
  %1 = add nuw i64 %iter.sroa.0.04, 1
  %exitcond.not = icmp eq i64 %1, %n
  br i1 %exitcond.not, label %bb4, label %bb5
}

define noundef range(i8 0, 2) i8 @flag_that_guards_the_end_of_a_buffer(ptr noalias noundef nonnull writeonly align 4 captures(none) %out, ptr noalias noundef nonnull readonly align 4 captures(none) %a, i32 noundef %n) unnamed_addr #0 {
start:
  %_114.not = icmp eq i32 %n, 0
  br i1 %_114.not, label %bb6, label %bb5.preheader

bb5.preheader:
  %wide.trip.count = zext i32 %n to i64
  br label %bb5

bb6:
  %found.sroa.0.0.lcssa = phi i8 [ 0, %start ], [ %found.sroa.0.1, %bb4 ]
  ret i8 %found.sroa.0.0.lcssa

bb5:
  %indvars.iv = phi i64 [ 0, %bb5.preheader ], [ %indvars.iv.next, %bb4 ]
  %found.sroa.0.05 = phi i8 [ 0, %bb5.preheader ], [ %found.sroa.0.1, %bb4 ]
  %indvars.iv.next = add nuw nsw i64 %indvars.iv, 1
  %0 = trunc nuw i8 %found.sroa.0.05 to i1
  br i1 %0, label %bb4, label %bb3

bb3:
  %_15 = getelementptr inbounds nuw i32, ptr %a, i64 %indvars.iv
  %_7 = load i32, ptr %_15, align 4, !noundef !3
  %1 = icmp eq i32 %_7, 7
  %2 = zext i1 %1 to i8
  br label %bb4

bb4:
  %found.sroa.0.1 = phi i8 [ %2, %bb3 ], [ 1, %bb5 ]
  %3 = trunc nuw i64 %indvars.iv to i32
  %_8 = mul i32 %3, 3
  %_10 = zext nneg i8 %found.sroa.0.1 to i32
  %_21 = getelementptr inbounds nuw i32, ptr %out, i64 %indvars.iv
  %4 = add i32 %_8, %_10
  store i32 %4, ptr %_21, align 4
  %exitcond.not = icmp eq i64 %indvars.iv.next, %wide.trip.count
  br i1 %exitcond.not, label %bb6, label %bb5
}

define noundef range(i8 0, 2) i8 @flag_that_skips_its_test(ptr noalias noundef nonnull readonly align 1 captures(none) %a, i64 noundef %n) unnamed_addr #1 {
start:
  %_73.not = icmp eq i64 %n, 0
  br i1 %_73.not, label %bb6, label %bb5

bb6:
  %is_ascii.sroa.0.0.lcssa = phi i8 [ 1, %start ], [ %is_ascii.sroa.0.1, %bb4 ]
  ret i8 %is_ascii.sroa.0.0.lcssa

bb5:
  %iter.sroa.0.05 = phi i64 [ %0, %bb4 ], [ 0, %start ]
  %is_ascii.sroa.0.04 = phi i8 [ %is_ascii.sroa.0.1, %bb4 ], [ 1, %start ]
  %0 = add nuw i64 %iter.sroa.0.05, 1
  %1 = trunc nuw i8 %is_ascii.sroa.0.04 to i1
  br i1 %1, label %bb2, label %bb4

bb2:
  %_11 = getelementptr inbounds i8, ptr %a, i64 %iter.sroa.0.05
  %_6 = load i8, ptr %_11, align 1, !noundef !3
  %2 = icmp sgt i8 %_6, -1
  %3 = zext i1 %2 to i8
  br label %bb4

bb4:
  %is_ascii.sroa.0.1 = phi i8 [ %3, %bb2 ], [ 0, %bb5 ]
  %exitcond.not = icmp eq i64 %0, %n
  br i1 %exitcond.not, label %bb6, label %bb5
}

define noundef i64 @linked_list(ptr noalias noundef nonnull readonly align 4 captures(none) %next, i64 noundef %n) unnamed_addr #1 {
start:
  %0 = trunc i64 %n to i32
  %1 = icmp eq i32 %0, 0
  br i1 %1, label %bb3, label %bb2

bb3:
  %length.sroa.0.0.lcssa = phi i64 [ 0, %start ], [ %3, %bb2 ]
  ret i64 %length.sroa.0.0.lcssa

bb2:
  %length.sroa.0.04 = phi i64 [ %3, %bb2 ], [ 0, %start ]
  %at.sroa.0.03 = phi i32 [ %2, %bb2 ], [ %0, %start ]
  %_9 = zext i32 %at.sroa.0.03 to i64
  %_5 = getelementptr inbounds nuw i32, ptr %next, i64 %_9
  %2 = load i32, ptr %_5, align 4, !noundef !3
  %3 = add i64 %length.sroa.0.04, 1
  %4 = icmp eq i32 %2, 0
  br i1 %4, label %bb3, label %bb2
}

define noundef i64 @pair_of_bytes(ptr noalias noundef nonnull readonly align 1 captures(none) %text, i64 noundef %n) unnamed_addr #1 {
start:
  %_35 = icmp ugt i64 %n, 1
  br i1 %_35, label %bb2, label %bb9

bb2:
  %_47 = phi i64 [ %_4, %bb7 ], [ 1, %start ]
  %i.sroa.0.06 = phi i64 [ %_47, %bb7 ], [ 0, %start ]
  %_11 = getelementptr inbounds i8, ptr %text, i64 %i.sroa.0.06
  %_6 = load i8, ptr %_11, align 1, !noundef !3
  %0 = icmp eq i8 %_6, 13
  br i1 %0, label %bb3, label %bb7

bb9:
  %i.sroa.0.1 = phi i64 [ %n, %start ], [ %n, %bb7 ], [ %i.sroa.0.06, %bb3 ]
  ret i64 %i.sroa.0.1

bb3:
  %_17 = getelementptr inbounds i8, ptr %text, i64 %_47
  %_8 = load i8, ptr %_17, align 1, !noundef !3
  %1 = icmp eq i8 %_8, 10
  br i1 %1, label %bb9, label %bb7

bb7:
  %_4 = add nuw i64 %_47, 1
  %exitcond.not = icmp eq i64 %_4, %n
  br i1 %exitcond.not, label %bb9, label %bb2
}

define noundef i32 @search_backwards(ptr noalias noundef nonnull readonly align 2 captures(none) %a, i32 noundef %0) unnamed_addr #1 {
start:
  %1 = zext i32 %0 to i64
  %smin = tail call i32 @llvm.smin.i32(i32 %0, i32 0)
  br label %bb1

bb1:
  %indvars.iv = phi i64 [ %3, %bb2 ], [ %1, %start ]
  %2 = trunc nuw i64 %indvars.iv to i32
  %_3 = icmp sgt i32 %2, 0
  br i1 %_3, label %bb2, label %bb6

bb2:
  %3 = add nsw i64 %indvars.iv, -1
  %_8 = getelementptr inbounds nuw i16, ptr %a, i64 %3
  %_5 = load i16, ptr %_8, align 2, !noundef !3
  %4 = icmp eq i16 %_5, 0
  br i1 %4, label %bb6, label %bb1

bb6:
  %n.sroa.0.0.lcssa = phi i32 [ %2, %bb2 ], [ %smin, %bb1 ]
  ret i32 %n.sroa.0.0.lcssa
}

define noundef i64 @two_exits_beside_a_sum(ptr noalias noundef nonnull readonly align 8 captures(none) %a, ptr noalias noundef nonnull readonly align 8 captures(none) %b, i64 noundef %n) unnamed_addr #1 {
start:
  br label %bb1

bb1:
  %iter.sroa.0.0 = phi i64 [ 0, %start ], [ %0, %bb3 ]
  %sum.sroa.0.0 = phi i64 [ 0, %start ], [ %1, %bb3 ]
  %exitcond.not = icmp eq i64 %iter.sroa.0.0, %n
  br i1 %exitcond.not, label %bb7, label %bb8

bb8:
  %_15 = getelementptr inbounds i64, ptr %a, i64 %iter.sroa.0.0
  %_8 = load i64, ptr %_15, align 8, !noundef !3
  %_7 = icmp slt i64 %_8, 0
  br i1 %_7, label %bb2, label %bb3

bb3:
  %0 = add i64 %iter.sroa.0.0, 1
  %1 = add i64 %_8, %sum.sroa.0.0
  %_26 = getelementptr inbounds i64, ptr %b, i64 %iter.sroa.0.0
  %_10 = load i64, ptr %_26, align 8, !noundef !3
  %2 = icmp eq i64 %_10, 0
  br i1 %2, label %bb7, label %bb1

bb2:
  %3 = sub i64 0, %sum.sroa.0.0
  br label %bb7

bb7:
  %_0.sroa.0.0 = phi i64 [ %3, %bb2 ], [ %sum.sroa.0.0, %bb1 ], [ %1, %bb3 ]
  ret i64 %_0.sroa.0.0
}

define noundef i64 @until_the_total_is_reached(ptr noalias noundef nonnull readonly align 4 captures(none) %weight, i32 noundef %budget, i64 noundef %n) unnamed_addr #1 {
start:
  %_94.not = icmp eq i64 %n, 0
  br i1 %_94.not, label %bb4, label %bb5

bb5:
  %total.sroa.0.06 = phi i32 [ %0, %bb3 ], [ 0, %start ]
  %iter.sroa.0.05 = phi i64 [ %1, %bb3 ], [ 0, %start ]
  %_13 = getelementptr inbounds i32, ptr %weight, i64 %iter.sroa.0.05
  %_6 = load i32, ptr %_13, align 4, !noundef !3
  %0 = add i32 %_6, %total.sroa.0.06
  %_7 = icmp ugt i32 %0, %budget
  br i1 %_7, label %bb4, label %bb3

bb4:
  %i.sroa.0.0 = phi i64 [ 0, %start ], [ %iter.sroa.0.05, %bb5 ], [ %n, %bb3 ]
  ret i64 %i.sroa.0.0

bb3:
  %1 = add nuw i64 %iter.sroa.0.05, 1
  %exitcond.not = icmp eq i64 %1, %n
  br i1 %exitcond.not, label %bb4, label %bb5
}

declare { i32, i1 } @llvm.sadd.with.overflow.i32(i32, i32) #2

declare i32 @llvm.smin.i32(i32, i32) #3

attributes #0 = { nofree norecurse nosync nounwind nonlazybind memory(argmem: readwrite) uwtable "probe-stack"="inline-asm" "target-cpu"="x86-64" }
attributes #1 = { nofree norecurse nosync nounwind nonlazybind memory(argmem: read) uwtable "probe-stack"="inline-asm" "target-cpu"="x86-64" }
attributes #2 = { mustprogress nocallback nocreateundeforpoison nofree nosync nounwind speculatable willreturn memory(none) }
attributes #3 = { nocallback nocreateundeforpoison nofree nosync nounwind speculatable willreturn memory(none) }

!llvm.module.flags = !{!0, !1}
!llvm.ident = !{!2}

!0 = !{i32 8, !"PIC Level", i32 2}
!1 = !{i32 2, !"RtLibUseGOT", i32 1}
!2 = !{!"rustc version 1.95.0 (59807616e 2026-04-14)"}
!3 = !{}
!4 = !{!"branch_weights", !"expected", i32 1, i32 2000}
