; Written by tests/kinds/regenerate, from source with the Adler-32 checksum 28e4397c.
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

define void @cycle_through_two_arrays(ptr noalias noundef nonnull writeonly align 4 captures(none) %a, ptr noalias noundef nonnull align 4 captures(none) %b, ptr noalias noundef nonnull readonly align 4 captures(none) %c, i64 noundef %n) unnamed_addr #0 {
start:
  %_122.not = icmp eq i64 %n, 0
  br i1 %_122.not, label %bb3, label %bb2.preheader

bb2.preheader:
  %_8.pre = load i32, ptr %b, align 4
  br label %bb2

bb3:
  ret void

bb2:
  %_8 = phi i32 [ %2, %bb2 ], [ %_8.pre, %bb2.preheader ]
  %iter.sroa.0.03 = phi i64 [ %0, %bb2 ], [ 0, %bb2.preheader ]
  %0 = add nuw i64 %iter.sroa.0.03, 1
  %_7 = ashr i32 %_8, 1
  %_22 = getelementptr inbounds i32, ptr %c, i64 %iter.sroa.0.03
  %_9 = load i32, ptr %_22, align 4, !noundef !3
  %_27 = getelementptr inbounds i32, ptr %a, i64 %iter.sroa.0.03
  %1 = xor i32 %_7, %_9
  store i32 %1, ptr %_27, align 4
  %_37 = getelementptr inbounds i32, ptr %b, i64 %0
  %2 = mul i32 %1, 3
  store i32 %2, ptr %_37, align 4
  %exitcond.not = icmp eq i64 %0, %n
  br i1 %exitcond.not, label %bb3, label %bb2
}

define void @descending(ptr noalias noundef nonnull align 8 captures(none) %a, ptr noalias noundef nonnull writeonly align 8 captures(none) %b, ptr noalias noundef nonnull readonly align 8 captures(none) %c, i64 noundef %0) unnamed_addr #0 {
start:
  %_11.not3 = icmp eq i64 %0, 0
  br i1 %_11.not3, label %bb3, label %bb2

bb3:
  ret void

bb2:
  %n.sroa.0.04 = phi i64 [ %_12, %bb2 ], [ %0, %start ]
  %_12 = add i64 %n.sroa.0.04, -1
  %_15 = getelementptr inbounds i64, ptr %c, i64 %_12
  %_7 = load i64, ptr %_15, align 8, !noundef !3
  %_21 = getelementptr inbounds i64, ptr %a, i64 %n.sroa.0.04
  %1 = add i64 %_7, 1
  store i64 %1, ptr %_21, align 8
  %_27 = getelementptr inbounds i64, ptr %a, i64 %_12
  %_9 = load i64, ptr %_27, align 8, !noundef !3
  %_37 = getelementptr inbounds i64, ptr %b, i64 %_12
  %2 = xor i64 %_9, %_7
  store i64 %2, ptr %_37, align 8
  %_11.not = icmp eq i64 %_12, 0
  br i1 %_11.not, label %bb3, label %bb2
}

define void @later_store_wins(ptr noalias noundef nonnull writeonly align 1 captures(none) %a, ptr noalias noundef nonnull readonly align 1 captures(none) %b, i64 noundef %n) unnamed_addr #0 {
start:
  %_92.not = icmp eq i64 %n, 0
  br i1 %_92.not, label %bb3, label %bb2

bb3:
  ret void

bb2:
  %iter.sroa.0.03 = phi i64 [ %0, %bb2 ], [ 0, %start ]
  %0 = add nuw i64 %iter.sroa.0.03, 1
  %_13 = getelementptr inbounds i8, ptr %b, i64 %iter.sroa.0.03
  %_6 = load i8, ptr %_13, align 1, !noundef !3
  %_19 = getelementptr inbounds i8, ptr %a, i64 %iter.sroa.0.03
  %1 = add i8 %_6, 1
  store i8 %1, ptr %_19, align 1
  %_29 = getelementptr inbounds i8, ptr %a, i64 %0
  %2 = lshr i8 %_6, 1
  store i8 %2, ptr %_29, align 1
  %exitcond.not = icmp eq i64 %0, %n
  br i1 %exitcond.not, label %bb3, label %bb2
}

define void @load_before_it_is_overwritten(ptr noalias noundef nonnull align 4 captures(none) %a, ptr noalias noundef nonnull writeonly align 4 captures(none) %b, ptr noalias noundef nonnull readonly align 4 captures(none) %c, i64 noundef %n) unnamed_addr #0 {
start:
  %_112.not = icmp eq i64 %n, 0
  br i1 %_112.not, label %bb3, label %bb2

bb3:
  ret void

bb2:
  %iter.sroa.0.03 = phi i64 [ %0, %bb2 ], [ 0, %start ]
  %0 = add nuw i64 %iter.sroa.0.03, 1
  %_15 = getelementptr inbounds float, ptr %c, i64 %iter.sroa.0.03
  %_7 = load float, ptr %_15, align 4, !noundef !3
  %_21 = getelementptr inbounds float, ptr %a, i64 %iter.sroa.0.03
  %1 = fmul float %_7, 2.000000e+00
  store float %1, ptr %_21, align 4
  %_26 = getelementptr inbounds float, ptr %a, i64 %0
  %_8 = load float, ptr %_26, align 4, !noundef !3
  %_37 = getelementptr inbounds float, ptr %b, i64 %iter.sroa.0.03
  %2 = fadd float %_7, %_8
  store float %2, ptr %_37, align 4
  %exitcond.not = icmp eq i64 %0, %n
  br i1 %exitcond.not, label %bb3, label %bb2
}

define void @serial_beside_parallel(ptr noalias noundef nonnull writeonly align 4 captures(none) %state, ptr noalias noundef nonnull writeonly align 8 captures(none) %out, ptr noalias noundef nonnull readonly align 8 captures(none) %a, i32 noundef %n) unnamed_addr #0 {
start:
  %_174.not = icmp eq i32 %n, 0
  br i1 %_174.not, label %bb3, label %bb2.preheader

bb2.preheader:
  %wide.trip.count = zext i32 %n to i64
  br label %bb2

bb3:
  ret void

bb2:
  %indvars.iv = phi i64 [ 0, %bb2.preheader ], [ %indvars.iv.next, %bb2 ]
  %s.sroa.0.06 = phi i32 [ 1, %bb2.preheader ], [ %1, %bb2 ]
  %indvars.iv.next = add nuw nsw i64 %indvars.iv, 1
  %_8 = lshr i32 %s.sroa.0.06, 1
  %0 = trunc nuw i64 %indvars.iv to i32
  %1 = xor i32 %_8, %0
  %_21 = getelementptr inbounds nuw i32, ptr %state, i64 %indvars.iv
  store i32 %1, ptr %_21, align 4
  %_27 = getelementptr inbounds nuw double, ptr %a, i64 %indvars.iv
  %_12 = load double, ptr %_27, align 8, !noundef !3
  %2 = tail call double @llvm.fabs.f64(double %_12)
  %3 = tail call double @llvm.sqrt.f64(double %2)
  %_14 = fmul double %_12, %_12
  %_13 = fadd double %_14, 1.000000e+00
  %_42 = getelementptr inbounds nuw double, ptr %out, i64 %indvars.iv
  %4 = fdiv double %3, %_13
  store double %4, ptr %_42, align 8
  %exitcond.not = icmp eq i64 %indvars.iv.next, %wide.trip.count
  br i1 %exitcond.not, label %bb3, label %bb2
}

define void @store_two_ahead(ptr noalias noundef nonnull align 2 captures(none) %a, ptr noalias noundef nonnull align 2 captures(none) %b, ptr noalias noundef nonnull readonly align 2 captures(none) %c, i64 noundef %n) unnamed_addr #0 {
start:
  %_102.not = icmp eq i64 %n, 0
  br i1 %_102.not, label %bb3, label %bb2

bb3:
  ret void

bb2:
  %iter.sroa.0.03 = phi i64 [ %0, %bb2 ], [ 0, %start ]
  %0 = add nuw i64 %iter.sroa.0.03, 1
  %_14 = getelementptr inbounds i16, ptr %b, i64 %iter.sroa.0.03
  %_7 = load i16, ptr %_14, align 2, !noundef !3
  %_20 = getelementptr inbounds i16, ptr %a, i64 %iter.sroa.0.03
  %1 = load i16, ptr %_20, align 2, !noundef !3
  %2 = add i16 %1, %_7
  store i16 %2, ptr %_20, align 2
  %_25 = getelementptr inbounds i16, ptr %c, i64 %iter.sroa.0.03
  %_8 = load i16, ptr %_25, align 2, !noundef !3
  %_30 = getelementptr i8, ptr %_14, i64 4
  %3 = lshr i16 %_8, 1
  store i16 %3, ptr %_30, align 2
  %exitcond.not = icmp eq i64 %0, %n
  br i1 %exitcond.not, label %bb3, label %bb2
}

define void @use_before_the_store(ptr noalias noundef nonnull writeonly align 4 captures(none) %a, ptr noalias noundef nonnull align 4 captures(none) %b, ptr noalias noundef nonnull readonly align 4 captures(none) %c, i64 noundef %n) unnamed_addr #0 {
start:
  %_112.not = icmp eq i64 %n, 0
  br i1 %_112.not, label %bb3, label %bb2.preheader

bb2.preheader:
  %_7.pre = load i32, ptr %b, align 4
  br label %bb2

bb3:
  ret void

bb2:
  %_7 = phi i32 [ %2, %bb2 ], [ %_7.pre, %bb2.preheader ]
  %iter.sroa.0.03 = phi i64 [ %0, %bb2 ], [ 0, %bb2.preheader ]
  %0 = add nuw i64 %iter.sroa.0.03, 1
  %_21 = getelementptr inbounds i32, ptr %c, i64 %iter.sroa.0.03
  %_8 = load i32, ptr %_21, align 4, !noundef !3
  %_26 = getelementptr inbounds i32, ptr %a, i64 %iter.sroa.0.03
  %1 = add i32 %_8, %_7
  store i32 %1, ptr %_26, align 4
  %_36 = getelementptr inbounds i32, ptr %b, i64 %0
  %2 = mul i32 %_8, 3
  store i32 %2, ptr %_36, align 4
  %exitcond.not = icmp eq i64 %0, %n
  br i1 %exitcond.not, label %bb3, label %bb2
}

declare double @llvm.fabs.f64(double) #1

declare double @llvm.sqrt.f64(double) #1

attributes #0 = { nofree norecurse nosync nounwind nonlazybind memory(argmem: readwrite) uwtable "probe-stack"="inline-asm" "target-cpu"="x86-64" }
attributes #1 = { mustprogress nocallback nocreateundeforpoison nofree nosync nounwind speculatable willreturn memory(none) }

!llvm.module.flags = !{!0, !1}
!llvm.ident = !{!2}

!0 = !{i32 8, !"PIC Level", i32 2}
!1 = !{i32 2, !"RtLibUseGOT", i32 1}
!2 = !{!"rustc version 1.95.0 (59807616e 2026-04-14)"}
!3 = !{}
