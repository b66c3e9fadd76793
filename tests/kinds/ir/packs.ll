; Written by tests/kinds/regenerate, from source with the Adler-32 checksum 94e1e75a.
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

define noundef i32 @distance_of_blocks(ptr noalias noundef nonnull readonly align 1 captures(none) %a, ptr noalias noundef nonnull readonly align 1 captures(none) %b, i64 noundef %pitch, i64 noundef %n) unnamed_addr #0 {
start:
  %_157.not = icmp eq i64 %n, 0
  br i1 %_157.not, label %bb4, label %bb3

bb1.loopexit:
  %0 = add nuw i64 %iter.sroa.0.08, 1
  %exitcond10.not = icmp eq i64 %0, %n
  br i1 %exitcond10.not, label %bb4, label %bb3

bb4:
  %total.sroa.0.0.lcssa = phi i32 [ 0, %start ], [ %2, %bb1.loopexit ]
  ret i32 %total.sroa.0.0.lcssa

bb3:
  %total.sroa.0.09 = phi i32 [ %2, %bb1.loopexit ], [ 0, %start ]
  %iter.sroa.0.08 = phi i64 [ %0, %bb1.loopexit ], [ 0, %start ]
  %_13 = mul i64 %iter.sroa.0.08, %pitch
  br label %bb5

bb5:
  %total.sroa.0.16 = phi i32 [ %total.sroa.0.09, %bb3 ], [ %2, %bb5 ]
  %iter1.sroa.0.05 = phi i64 [ 0, %bb3 ], [ %1, %bb5 ]
  %1 = add nuw nsw i64 %iter1.sroa.0.05, 1
  %_12 = add i64 %iter1.sroa.0.05, %_13
  %_23 = getelementptr inbounds i8, ptr %a, i64 %_12
  %_11 = load i8, ptr %_23, align 1, !noundef !3
  %_29 = getelementptr inbounds i8, ptr %b, i64 %_12
  %_14 = load i8, ptr %_29, align 1, !noundef !3
  %_36 = zext i8 %_11 to i32
  %_37 = zext i8 %_14 to i32
  %_35 = sub nsw i32 %_36, %_37
  %_38.sroa.0.0 = tail call i32 @llvm.abs.i32(i32 %_35, i1 true)
  %2 = add i32 %_38.sroa.0.0, %total.sroa.0.16
  %exitcond.not = icmp eq i64 %1, 16
  br i1 %exitcond.not, label %bb1.loopexit, label %bb5
}

define void @each_field_from_the_one_before(ptr noalias noundef nonnull align 4 captures(none) %a, i64 noundef %n) unnamed_addr #1 {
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
  %1 = shl i64 %iter.sroa.0.06, 4
  %scevgep = getelementptr i8, ptr %a, i64 %1
  %.idx = shl i64 %iter.sroa.0.06, 4
  %2 = getelementptr i8, ptr %a, i64 %.idx
  %load_initial = load i32, ptr %scevgep, align 4
  br label %bb5

bb5:
  %store_forwarded = phi i32 [ %load_initial, %bb3 ], [ %5, %bb5 ]
  %iter1.sroa.0.04 = phi i64 [ 0, %bb3 ], [ %3, %bb5 ]
  %3 = add nuw nsw i64 %iter1.sroa.0.04, 1
  %4 = getelementptr i32, ptr %2, i64 %iter1.sroa.0.04
  %_21 = getelementptr i8, ptr %4, i64 4
  %_8 = load i32, ptr %_21, align 4, !noundef !3
  %_7 = mul i32 %_8, 3
  %5 = add i32 %_7, %store_forwarded
  store i32 %5, ptr %_21, align 4
  %exitcond.not = icmp eq i64 %3, 4
  br i1 %exitcond.not, label %bb1.loopexit, label %bb5
}

define void @each_pixel_from_the_one_before(ptr noalias noundef nonnull align 1 captures(none) %a, i64 noundef %n) unnamed_addr #1 {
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
  %_9 = shl i64 %iter.sroa.0.06, 2
  %1 = getelementptr i8, ptr %a, i64 %_9
  %2 = getelementptr i8, ptr %1, i64 4
  br label %bb5

bb5:
  %iter1.sroa.0.04 = phi i64 [ 0, %bb3 ], [ %3, %bb5 ]
  %3 = add nuw nsw i64 %iter1.sroa.0.04, 1
  %_20 = getelementptr i8, ptr %1, i64 %iter1.sroa.0.04
  %_7 = load i8, ptr %_20, align 1, !noundef !3
  %_26 = getelementptr i8, ptr %2, i64 %iter1.sroa.0.04
  %4 = load i8, ptr %_26, align 1, !noundef !3
  %5 = add i8 %4, %_7
  store i8 %5, ptr %_26, align 1
  %exitcond.not = icmp eq i64 %3, 4
  br i1 %exitcond.not, label %bb1.loopexit, label %bb5
}

define void @neighbours_in_place(ptr noalias noundef nonnull align 4 captures(none) %a, i64 noundef %n) unnamed_addr #1 {
start:
  %_115.not = icmp eq i64 %n, 0
  br i1 %_115.not, label %bb4, label %bb3

bb1.loopexit:
  %0 = add nuw i64 %iter.sroa.0.06, 1
  %exitcond7.not = icmp eq i64 %0, %n
  br i1 %exitcond7.not, label %bb4, label %bb3

bb4:
  ret void

bb3:
  %iter.sroa.0.06 = phi i64 [ %0, %bb1.loopexit ], [ 0, %start ]
  %.idx = mul i64 %iter.sroa.0.06, 24
  %1 = getelementptr i8, ptr %a, i64 %.idx
  br label %bb5

bb5:
  %iter1.sroa.0.04 = phi i64 [ 0, %bb3 ], [ %2, %bb5 ]
  %2 = add nuw nsw i64 %iter1.sroa.0.04, 1
  %3 = getelementptr i32, ptr %1, i64 %iter1.sroa.0.04
  %_19 = getelementptr i8, ptr %3, i64 4
  %_7 = load i32, ptr %_19, align 4, !noundef !3
  %4 = load i32, ptr %3, align 4, !noundef !3
  %5 = sub i32 %4, %_7
  store i32 %5, ptr %3, align 4
  %exitcond.not = icmp eq i64 %2, 6
  br i1 %exitcond.not, label %bb1.loopexit, label %bb5
}

define void @records_behind_an_index(ptr noalias noundef nonnull align 4 captures(none) %bodies, ptr noalias noundef nonnull readonly align 4 captures(none) %push, ptr noalias noundef nonnull readonly align 1 captures(none) %which, i64 noundef %n) unnamed_addr #1 {
start:
  %_166.not = icmp eq i64 %n, 0
  br i1 %_166.not, label %bb4, label %bb3

bb1.loopexit:
  %0 = add nuw i64 %iter.sroa.0.07, 1
  %exitcond8.not = icmp eq i64 %0, %n
  br i1 %exitcond8.not, label %bb4, label %bb3

bb4:
  ret void

bb3:
  %iter.sroa.0.07 = phi i64 [ %0, %bb1.loopexit ], [ 0, %start ]
  %.idx = shl i64 %iter.sroa.0.07, 4
  %1 = getelementptr i8, ptr %push, i64 %.idx
  %_30 = getelementptr inbounds i8, ptr %which, i64 %iter.sroa.0.07
  %_15 = load i8, ptr %_30, align 1, !noundef !3
  %_14 = zext i8 %_15 to i64
  %.idx4 = shl nuw nsw i64 %_14, 4
  %2 = getelementptr inbounds nuw i8, ptr %bodies, i64 %.idx4
  br label %bb5

bb5:
  %iter1.sroa.0.05 = phi i64 [ 0, %bb3 ], [ %3, %bb5 ]
  %3 = add nuw nsw i64 %iter1.sroa.0.05, 1
  %_24 = getelementptr float, ptr %1, i64 %iter1.sroa.0.05
  %_9 = load float, ptr %_24, align 4, !noundef !3
  %_36 = getelementptr inbounds nuw float, ptr %2, i64 %iter1.sroa.0.05
  %4 = load float, ptr %_36, align 4, !noundef !3
  %5 = fadd float %_9, %4
  store float %5, ptr %_36, align 4
  %exitcond.not = icmp eq i64 %3, 4
  br i1 %exitcond.not, label %bb1.loopexit, label %bb5
}

define void @records_that_overlap(ptr noalias noundef nonnull align 4 captures(none) %out, ptr noalias noundef nonnull readonly align 4 captures(none) %a, i64 noundef %n) unnamed_addr #1 {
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
  %.idx4 = shl i64 %iter.sroa.0.07, 3
  %2 = getelementptr i8, ptr %out, i64 %.idx4
  br label %bb5

bb5:
  %iter1.sroa.0.05 = phi i64 [ 0, %bb3 ], [ %3, %bb5 ]
  %3 = add nuw nsw i64 %iter1.sroa.0.05, 1
  %_21 = getelementptr i32, ptr %1, i64 %iter1.sroa.0.05
  %_8 = load i32, ptr %_21, align 4, !noundef !3
  %_27 = getelementptr i32, ptr %2, i64 %iter1.sroa.0.05
  %4 = load i32, ptr %_27, align 4, !noundef !3
  %5 = add i32 %4, %_8
  store i32 %5, ptr %_27, align 4
  %exitcond.not = icmp eq i64 %3, 4
  br i1 %exitcond.not, label %bb1.loopexit, label %bb5
}

define void @some_fields_do_without(ptr noalias noundef nonnull writeonly align 4 captures(none) %out, ptr noalias noundef nonnull readonly align 4 captures(none) %a, i64 noundef %n) unnamed_addr #1 {
start:
  %_162.not = icmp eq i64 %n, 0
  br i1 %_162.not, label %bb3, label %bb2

bb3:
  ret void

bb2:
  %iter.sroa.0.03 = phi i64 [ %0, %bb2 ], [ 0, %start ]
  %0 = add nuw i64 %iter.sroa.0.03, 1
  %_8 = shl i64 %iter.sroa.0.03, 2
  %_20 = getelementptr inbounds i32, ptr %a, i64 %_8
  %_7 = load i32, ptr %_20, align 4, !noundef !3
  %_6 = mul i32 %_7, 3
  %_26 = getelementptr inbounds i32, ptr %out, i64 %_8
  %1 = add i32 %_6, 1
  store i32 %1, ptr %_26, align 4
  %_11 = or disjoint i64 %_8, 1
  %_31 = getelementptr inbounds i32, ptr %a, i64 %_11
  %_10 = load i32, ptr %_31, align 4, !noundef !3
  %_9 = shl i32 %_10, 2
  %_37 = getelementptr inbounds i32, ptr %out, i64 %_11
  %2 = add i32 %_9, 7
  store i32 %2, ptr %_37, align 4
  %_13 = or disjoint i64 %_8, 2
  %_42 = getelementptr inbounds i32, ptr %a, i64 %_13
  %_12 = load i32, ptr %_42, align 4, !noundef !3
  %_48 = getelementptr inbounds i32, ptr %out, i64 %_13
  %3 = add i32 %_12, 5
  store i32 %3, ptr %_48, align 4
  %_15 = or disjoint i64 %_8, 3
  %_53 = getelementptr inbounds i32, ptr %a, i64 %_15
  %_14 = load i32, ptr %_53, align 4, !noundef !3
  %_59 = getelementptr inbounds i32, ptr %out, i64 %_15
  %4 = mul i32 %_14, 11
  store i32 %4, ptr %_59, align 4
  %exitcond.not = icmp eq i64 %0, %n
  br i1 %exitcond.not, label %bb3, label %bb2
}

define void @state_that_changes_places(ptr noalias noundef nonnull align 4 captures(none) %state, ptr noalias noundef nonnull readonly align 4 captures(none) %a, i64 noundef %n) unnamed_addr #1 {
start:
  %next = alloca [32 x i8], align 4
  %_2010.not = icmp eq i64 %n, 0
  br i1 %_2010.not, label %bb7, label %bb6

bb7:
  ret void

bb6:
  %iter.sroa.0.011 = phi i64 [ %4, %bb5.preheader ], [ 0, %start ]
  call void @llvm.lifetime.start.p0(ptr nonnull %next)
  call void @llvm.memset.p0.i64(ptr noundef nonnull align 4 dereferenceable(32) %next, i8 0, i64 32, i1 false)
  %.idx = shl i64 %iter.sroa.0.011, 5
  %0 = getelementptr i8, ptr %a, i64 %.idx
  br label %bb3

bb3:
  %iter1.sroa.0.08 = phi i64 [ 0, %bb6 ], [ %1, %bb3 ]
  %_34 = getelementptr i32, ptr %0, i64 %iter1.sroa.0.08
  %_12 = load i32, ptr %_34, align 4, !noundef !3
  %_11 = xor i64 %iter1.sroa.0.08, 1
  %_28 = getelementptr inbounds nuw i32, ptr %state, i64 %_11
  %_10 = load i32, ptr %_28, align 4, !noundef !3
  %_9 = lshr i32 %_10, 1
  %1 = add nuw nsw i64 %iter1.sroa.0.08, 1
  %2 = getelementptr inbounds nuw i32, ptr %next, i64 %iter1.sroa.0.08
  %3 = add i32 %_9, %_12
  store i32 %3, ptr %2, align 4
  %exitcond.not = icmp eq i64 %1, 8
  br i1 %exitcond.not, label %bb5.preheader, label %bb3

bb5.preheader:
  call void @llvm.memcpy.p0.p0.i64(ptr noundef nonnull align 4 dereferenceable(32) %state, ptr noundef nonnull align 4 dereferenceable(32) %next, i64 32, i1 false)
  %4 = add nuw i64 %iter.sroa.0.011, 1
  call void @llvm.lifetime.end.p0(ptr nonnull %next)
  %exitcond12.not = icmp eq i64 %4, %n
  br i1 %exitcond12.not, label %bb7, label %bb6
}

define noundef double @strict_partial_sums(ptr noalias noundef nonnull readonly align 8 captures(none) %a, i64 noundef %n) unnamed_addr #0 {
start:
  %_196.not = icmp eq i64 %n, 0
  br i1 %_196.not, label %bb3, label %bb2

bb3.loopexit:
  %0 = fadd double %8, %6
  %1 = fadd double %5, %7
  %2 = fsub double %0, %1
  br label %bb3

bb3:
  %_0 = phi double [ 0.000000e+00, %start ], [ %2, %bb3.loopexit ]
  ret double %_0

bb2:
  %p.sroa.0.011 = phi double [ %6, %bb2 ], [ 0.000000e+00, %start ]
  %q.sroa.0.010 = phi double [ %8, %bb2 ], [ 0.000000e+00, %start ]
  %r.sroa.0.09 = phi double [ %7, %bb2 ], [ 0.000000e+00, %start ]
  %s.sroa.0.08 = phi double [ %5, %bb2 ], [ 0.000000e+00, %start ]
  %iter.sroa.0.07 = phi i64 [ %3, %bb2 ], [ 0, %start ]
  %3 = add nuw i64 %iter.sroa.0.07, 1
  %.idx = shl i64 %iter.sroa.0.07, 5
  %4 = getelementptr i8, ptr %a, i64 %.idx
  %_23 = getelementptr i8, ptr %4, i64 24
  %_9 = load double, ptr %_23, align 8, !noundef !3
  %5 = fadd double %s.sroa.0.08, %_9
  %_12 = load double, ptr %4, align 8, !noundef !3
  %6 = fadd double %p.sroa.0.011, %_12
  %_35 = getelementptr i8, ptr %4, i64 16
  %_13 = load double, ptr %_35, align 8, !noundef !3
  %7 = fadd double %r.sroa.0.09, %_13
  %_41 = getelementptr i8, ptr %4, i64 8
  %_15 = load double, ptr %_41, align 8, !noundef !3
  %8 = fadd double %q.sroa.0.010, %_15
  %exitcond.not = icmp eq i64 %3, %n
  br i1 %exitcond.not, label %bb3.loopexit, label %bb2
}

define void @sum_for_each_channel(ptr noalias noundef nonnull align 4 captures(none) %sums, ptr noalias noundef nonnull readonly align 4 captures(none) %a, i64 noundef %n) unnamed_addr #1 {
start:
  %_115.not = icmp eq i64 %n, 0
  br i1 %_115.not, label %bb4, label %bb3

bb1.loopexit:
  %0 = add nuw i64 %iter.sroa.0.06, 1
  %exitcond7.not = icmp eq i64 %0, %n
  br i1 %exitcond7.not, label %bb4, label %bb3

bb4:
  ret void

bb3:
  %iter.sroa.0.06 = phi i64 [ %0, %bb1.loopexit ], [ 0, %start ]
  %.idx = mul i64 %iter.sroa.0.06, 12
  %1 = getelementptr i8, ptr %a, i64 %.idx
  br label %bb5

bb5:
  %iter1.sroa.0.04 = phi i64 [ 0, %bb3 ], [ %2, %bb5 ]
  %2 = add nuw nsw i64 %iter1.sroa.0.04, 1
  %_19 = getelementptr i32, ptr %1, i64 %iter1.sroa.0.04
  %_8 = load i32, ptr %_19, align 4, !noundef !3
  %_25 = getelementptr inbounds nuw i32, ptr %sums, i64 %iter1.sroa.0.04
  %3 = load i32, ptr %_25, align 4, !noundef !3
  %4 = add i32 %3, %_8
  store i32 %4, ptr %_25, align 4
  %exitcond.not = icmp eq i64 %2, 3
  br i1 %exitcond.not, label %bb1.loopexit, label %bb5
}

define void @tile(ptr noalias noundef nonnull align 4 captures(none) %tile, ptr noalias noundef nonnull readonly align 4 captures(none) %a, ptr noalias noundef nonnull readonly align 4 captures(none) %b, i64 noundef %n) unnamed_addr #1 {
start:
  %_2010.not = icmp eq i64 %n, 0
  br i1 %_2010.not, label %bb5, label %bb4

bb1.loopexit:
  %0 = add nuw i64 %iter.sroa.0.011, 1
  %exitcond13.not = icmp eq i64 %0, %n
  br i1 %exitcond13.not, label %bb5, label %bb4

bb5:
  ret void

bb4:
  %iter.sroa.0.011 = phi i64 [ %0, %bb1.loopexit ], [ 0, %start ]
  %.idx = shl i64 %iter.sroa.0.011, 4
  %1 = getelementptr i8, ptr %a, i64 %.idx
  %.idx6 = shl i64 %iter.sroa.0.011, 6
  %2 = getelementptr i8, ptr %b, i64 %.idx6
  br label %bb6

bb2.loopexit:
  %3 = add nuw nsw i64 %iter1.sroa.0.09, 1
  %exitcond12.not = icmp eq i64 %3, 4
  br i1 %exitcond12.not, label %bb1.loopexit, label %bb6

bb6:
  %iter1.sroa.0.09 = phi i64 [ 0, %bb4 ], [ %3, %bb2.loopexit ]
  %_32 = getelementptr float, ptr %1, i64 %iter1.sroa.0.09
  %_12 = load float, ptr %_32, align 4, !noundef !3
  %.idx7 = shl nuw nsw i64 %iter1.sroa.0.09, 6
  %4 = getelementptr inbounds nuw i8, ptr %tile, i64 %.idx7
  br label %bb8

bb8:
  %iter2.sroa.0.08 = phi i64 [ 0, %bb6 ], [ %5, %bb8 ]
  %5 = add nuw nsw i64 %iter2.sroa.0.08, 1
  %_38 = getelementptr float, ptr %2, i64 %iter2.sroa.0.08
  %_15 = load float, ptr %_38, align 4, !noundef !3
  %_11 = fmul float %_12, %_15
  %_44 = getelementptr inbounds nuw float, ptr %4, i64 %iter2.sroa.0.08
  %6 = load float, ptr %_44, align 4, !noundef !3
  %7 = fadd float %6, %_11
  store float %7, ptr %_44, align 4
  %exitcond.not = icmp eq i64 %5, 16
  br i1 %exitcond.not, label %bb2.loopexit, label %bb8
}

declare void @llvm.lifetime.start.p0(ptr captures(none)) #2

declare void @llvm.lifetime.end.p0(ptr captures(none)) #2

declare void @llvm.memset.p0.i64(ptr writeonly captures(none), i8, i64, i1 immarg) #3

declare i32 @llvm.abs.i32(i32, i1 immarg) #4

declare void @llvm.memcpy.p0.p0.i64(ptr noalias writeonly captures(none), ptr noalias readonly captures(none), i64, i1 immarg) #5

attributes #0 = { nofree norecurse nosync nounwind nonlazybind memory(argmem: read) uwtable "probe-stack"="inline-asm" "target-cpu"="x86-64" }
attributes #1 = { nofree norecurse nosync nounwind nonlazybind memory(argmem: readwrite) uwtable "probe-stack"="inline-asm" "target-cpu"="x86-64" }
attributes #2 = { mustprogress nocallback nofree nosync nounwind willreturn memory(argmem: readwrite) }
attributes #3 = { mustprogress nocallback nofree nounwind willreturn memory(argmem: write) }
attributes #4 = { nocallback nofree nosync nounwind speculatable willreturn memory(none) }
attributes #5 = { nocallback nofree nounwind willreturn memory(argmem: readwrite) }

!llvm.module.flags = !{!0, !1}
!llvm.ident = !{!2}

!0 = !{i32 8, !"PIC Level", i32 2}
!1 = !{i32 2, !"RtLibUseGOT", i32 1}
!2 = !{!"rustc version 1.95.0 (59807616e 2026-04-14)"}
!3 = !{}
