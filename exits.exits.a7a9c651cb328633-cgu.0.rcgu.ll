; ModuleID = 'exits.a7a9c651cb328633-cgu.0'
source_filename = "exits.a7a9c651cb328633-cgu.0"
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

; Function Attrs: nofree norecurse nosync nounwind nonlazybind memory(argmem: readwrite) uwtable
define noundef i64 @add_until_overflow(ptr noalias noundef nonnull writeonly align 4 captures(none) %out, ptr noalias noundef nonnull readonly align 4 captures(none) %a, ptr noalias noundef nonnull readonly align 4 captures(none) %b, i64 noundef %n) unnamed_addr #0 {
start:
  %_103.not = icmp eq i64 %n, 0
  br i1 %_103.not, label %bb2, label %bb3

bb3:                                              ; preds = %start, %bb7
  %iter.sroa.0.04 = phi i64 [ %1, %bb7 ], [ 0, %start ]
  %_14 = getelementptr inbounds i32, ptr %a, i64 %iter.sroa.0.04
  %_8 = load i32, ptr %_14, align 4, !noundef !3
  %_20 = getelementptr inbounds i32, ptr %b, i64 %iter.sroa.0.04
  %_9 = load i32, ptr %_20, align 4, !noundef !3
  %0 = tail call { i32, i1 } @llvm.sadd.with.overflow.i32(i32 %_8, i32 %_9)
  %_27.1 = extractvalue { i32, i1 } %0, 1
  br i1 %_27.1, label %bb2, label %bb7, !prof !4

bb2:                                              ; preds = %bb7, %bb3, %start
  %i.sroa.0.0 = phi i64 [ 0, %start ], [ %iter.sroa.0.04, %bb3 ], [ %n, %bb7 ]
  ret i64 %i.sroa.0.0

bb7:                                              ; preds = %bb3
  %_27.0 = extractvalue { i32, i1 } %0, 0
  %1 = add nuw i64 %iter.sroa.0.04, 1
  %_29 = getelementptr inbounds i32, ptr %out, i64 %iter.sroa.0.04
  store i32 %_27.0, ptr %_29, align 4
  %exitcond.not = icmp eq i64 %1, %n
  br i1 %exitcond.not, label %bb2, label %bb3
}

; Function Attrs: nofree norecurse nosync nounwind nonlazybind memory(argmem: read) uwtable
define noundef i64 @bound_beyond_the_buffer(ptr noalias noundef nonnull readonly align 4 captures(none) %a, i64 noundef %bound) unnamed_addr #1 {
start:
  %_53.not = icmp eq i64 %bound, 0
  br i1 %_53.not, label %bb4, label %bb5

bb5:                                              ; preds = %start, %bb3
  %iter.sroa.0.04 = phi i64 [ %1, %bb3 ], [ 0, %start ]
  %_9 = getelementptr inbounds i32, ptr %a, i64 %iter.sroa.0.04
  %_4 = load i32, ptr %_9, align 4, !noundef !3
  %0 = icmp eq i32 %_4, 100
  br i1 %0, label %bb4, label %bb3

bb4:                                              ; preds = %bb3, %bb5, %start
  %i.sroa.0.0 = phi i64 [ -1, %start ], [ %iter.sroa.0.04, %bb5 ], [ -1, %bb3 ]
  ret i64 %i.sroa.0.0

bb3:                                              ; preds = %bb5
  %1 = add nuw i64 %iter.sroa.0.04, 1
  %exitcond.not = icmp eq i64 %1, %bound
  br i1 %exitcond.not, label %bb4, label %bb5
}

; Function Attrs: nofree norecurse nosync nounwind nonlazybind memory(argmem: read) uwtable
define noundef i64 @end_of_line_by_pointer(ptr noalias noundef nonnull readonly align 1 captures(address, read_provenance) %text) unnamed_addr #1 {
start:
  br label %bb1

bb1:                                              ; preds = %bb3, %start
  %at.sroa.0.0 = phi ptr [ %text, %start ], [ %0, %bb3 ]
  %_2 = load i8, ptr %at.sroa.0.0, align 1, !noundef !3
  switch i8 %_2, label %bb3 [
    i8 0, label %bb6
    i8 10, label %bb6
  ]

bb6:                                              ; preds = %bb1, %bb1
  %_10 = ptrtoint ptr %at.sroa.0.0 to i64
  %_11 = ptrtoint ptr %text to i64
  %_0 = sub i64 %_10, %_11
  ret i64 %_0

bb3:                                              ; preds = %bb1
  %0 = getelementptr i8, ptr %at.sroa.0.0, i64 1
  br label %bb1
}

; Function Attrs: nofree norecurse nosync nounwind nonlazybind memory(argmem: read) uwtable
define noundef i64 @exit_on_a_lookup(ptr noalias noundef nonnull readonly align 4 captures(none) %table, ptr noalias noundef nonnull readonly align 1 captures(none) %code, i64 noundef %n) unnamed_addr #1 {
start:
  %_73.not = icmp eq i64 %n, 0
  br i1 %_73.not, label %bb4, label %bb5

bb5:                                              ; preds = %start, %bb3
  %iter.sroa.0.04 = phi i64 [ %1, %bb3 ], [ 0, %start ]
  %_11 = getelementptr inbounds i8, ptr %code, i64 %iter.sroa.0.04
  %_6 = load i8, ptr %_11, align 1, !noundef !3
  %_21 = zext i8 %_6 to i64
  %_17 = getelementptr inbounds nuw i32, ptr %table, i64 %_21
  %_5 = load i32, ptr %_17, align 4, !noundef !3
  %0 = icmp eq i32 %_5, 0
  br i1 %0, label %bb4, label %bb3

bb4:                                              ; preds = %bb3, %bb5, %start
  %i.sroa.0.0 = phi i64 [ 0, %start ], [ %iter.sroa.0.04, %bb5 ], [ %n, %bb3 ]
  ret i64 %i.sroa.0.0

bb3:                                              ; preds = %bb5
  %1 = add nuw i64 %iter.sroa.0.04, 1
  %exitcond.not = icmp eq i64 %1, %n
  br i1 %exitcond.not, label %bb4, label %bb5
}

; Function Attrs: nofree norecurse nosync nounwind nonlazybind memory(argmem: read) uwtable
define noundef i64 @linked_list(ptr noalias noundef nonnull readonly align 4 captures(none) %next, i64 noundef %n) unnamed_addr #1 {
start:
  %0 = trunc i64 %n to i32
  %1 = icmp eq i32 %0, 0
  br i1 %1, label %bb3, label %bb2

bb3:                                              ; preds = %bb2, %start
  %length.sroa.0.0.lcssa = phi i64 [ 0, %start ], [ %3, %bb2 ]
  ret i64 %length.sroa.0.0.lcssa

bb2:                                              ; preds = %start, %bb2
  %length.sroa.0.04 = phi i64 [ %3, %bb2 ], [ 0, %start ]
  %at.sroa.0.03 = phi i32 [ %2, %bb2 ], [ %0, %start ]
  %_9 = zext i32 %at.sroa.0.03 to i64
  %_5 = getelementptr inbounds nuw i32, ptr %next, i64 %_9
  %2 = load i32, ptr %_5, align 4, !noundef !3
  %3 = add i64 %length.sroa.0.04, 1
  %4 = icmp eq i32 %2, 0
  br i1 %4, label %bb3, label %bb2
}

; Function Attrs: nofree norecurse nosync nounwind nonlazybind memory(argmem: read) uwtable
define noundef i32 @search_backwards(ptr noalias noundef nonnull readonly align 2 captures(none) %a, i32 noundef %0) unnamed_addr #1 {
start:
  %1 = zext i32 %0 to i64
  %smin = tail call i32 @llvm.smin.i32(i32 %0, i32 0)
  br label %bb1

bb1:                                              ; preds = %bb2, %start
  %indvars.iv = phi i64 [ %3, %bb2 ], [ %1, %start ]
  %2 = trunc nuw i64 %indvars.iv to i32
  %_3 = icmp sgt i32 %2, 0
  br i1 %_3, label %bb2, label %bb6

bb2:                                              ; preds = %bb1
  %3 = add nsw i64 %indvars.iv, -1
  %_8 = getelementptr inbounds nuw i16, ptr %a, i64 %3
  %_5 = load i16, ptr %_8, align 2, !noundef !3
  %4 = icmp eq i16 %_5, 0
  br i1 %4, label %bb6, label %bb1

bb6:                                              ; preds = %bb2, %bb1
  %n.sroa.0.0.lcssa = phi i32 [ %2, %bb2 ], [ %smin, %bb1 ]
  ret i32 %n.sroa.0.0.lcssa
}

; Function Attrs: nofree norecurse nosync nounwind nonlazybind memory(argmem: read) uwtable
define noundef i64 @two_exits_beside_a_sum(ptr noalias noundef nonnull readonly align 8 captures(none) %a, ptr noalias noundef nonnull readonly align 8 captures(none) %b, i64 noundef %n) unnamed_addr #1 {
start:
  br label %bb1

bb1:                                              ; preds = %bb3, %start
  %iter.sroa.0.0 = phi i64 [ 0, %start ], [ %0, %bb3 ]
  %sum.sroa.0.0 = phi i64 [ 0, %start ], [ %1, %bb3 ]
  %exitcond.not = icmp eq i64 %iter.sroa.0.0, %n
  br i1 %exitcond.not, label %bb7, label %bb8

bb8:                                              ; preds = %bb1
  %_15 = getelementptr inbounds i64, ptr %a, i64 %iter.sroa.0.0
  %_8 = load i64, ptr %_15, align 8, !noundef !3
  %_7 = icmp slt i64 %_8, 0
  br i1 %_7, label %bb2, label %bb3

bb3:                                              ; preds = %bb8
  %0 = add i64 %iter.sroa.0.0, 1
  %1 = add i64 %_8, %sum.sroa.0.0
  %_26 = getelementptr inbounds i64, ptr %b, i64 %iter.sroa.0.0
  %_10 = load i64, ptr %_26, align 8, !noundef !3
  %2 = icmp eq i64 %_10, 0
  br i1 %2, label %bb7, label %bb1

bb2:                                              ; preds = %bb8
  %3 = sub i64 0, %sum.sroa.0.0
  br label %bb7

bb7:                                              ; preds = %bb1, %bb3, %bb2
  %_0.sroa.0.0 = phi i64 [ %3, %bb2 ], [ %sum.sroa.0.0, %bb1 ], [ %1, %bb3 ]
  ret i64 %_0.sroa.0.0
}

; Function Attrs: nofree norecurse nosync nounwind nonlazybind memory(argmem: read) uwtable
define noundef i64 @until_the_total_is_reached(ptr noalias noundef nonnull readonly align 4 captures(none) %weight, i32 noundef %budget, i64 noundef %n) unnamed_addr #1 {
start:
  %_94.not = icmp eq i64 %n, 0
  br i1 %_94.not, label %bb4, label %bb5

bb5:                                              ; preds = %start, %bb3
  %total.sroa.0.06 = phi i32 [ %0, %bb3 ], [ 0, %start ]
  %iter.sroa.0.05 = phi i64 [ %1, %bb3 ], [ 0, %start ]
  %_13 = getelementptr inbounds i32, ptr %weight, i64 %iter.sroa.0.05
  %_6 = load i32, ptr %_13, align 4, !noundef !3
  %0 = add i32 %_6, %total.sroa.0.06
  %_7 = icmp ugt i32 %0, %budget
  br i1 %_7, label %bb4, label %bb3

bb4:                                              ; preds = %bb3, %bb5, %start
  %i.sroa.0.0 = phi i64 [ 0, %start ], [ %iter.sroa.0.05, %bb5 ], [ %n, %bb3 ]
  ret i64 %i.sroa.0.0

bb3:                                              ; preds = %bb5
  %1 = add nuw i64 %iter.sroa.0.05, 1
  %exitcond.not = icmp eq i64 %1, %n
  br i1 %exitcond.not, label %bb4, label %bb5
}

; Function Attrs: mustprogress nocallback nocreateundeforpoison nofree nosync nounwind speculatable willreturn memory(none)
declare { i32, i1 } @llvm.sadd.with.overflow.i32(i32, i32) #2

; Function Attrs: nocallback nocreateundeforpoison nofree nosync nounwind speculatable willreturn memory(none)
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
