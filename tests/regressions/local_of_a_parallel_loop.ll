; Each iteration of a parallel loop has a local array to itself, though all of them use one stack slot.
;
;   void f(i32 *out, const i32 *in, const i64 *put, const i64 *get, i64 n) {
;       #pragma omp simd
;       for (i64 i = 0; i < n; i++) {
;           i32 local[2] = { 0, 0 };
;           local[put[i]] = in[i];
;           out[i] = local[get[i]];
;       }
;   }
;
; call: i32[n] i32[n] i64[n]=0..1 i64[n]=0..1 n
define void @f(ptr %out, ptr %in, ptr %put, ptr %get, i64 %n) {
entry:
  %local = alloca [2 x i32], align 8
  %any = icmp sgt i64 %n, 0
  br i1 %any, label %loop, label %done
loop:
  %i = phi i64 [ 0, %entry ], [ %i.next, %loop ]
  store i64 0, ptr %local, !llvm.access.group !0
  %in.at = getelementptr inbounds i32, ptr %in, i64 %i
  %x = load i32, ptr %in.at, !llvm.access.group !0
  %put.at = getelementptr inbounds i64, ptr %put, i64 %i
  %to = load i64, ptr %put.at, !llvm.access.group !0
  %written = getelementptr inbounds i32, ptr %local, i64 %to
  store i32 %x, ptr %written, !llvm.access.group !0
  %get.at = getelementptr inbounds i64, ptr %get, i64 %i
  %from = load i64, ptr %get.at, !llvm.access.group !0
  %read = getelementptr inbounds i32, ptr %local, i64 %from
  %y = load i32, ptr %read, !llvm.access.group !0
  %out.at = getelementptr inbounds i32, ptr %out, i64 %i
  store i32 %y, ptr %out.at, !llvm.access.group !0
  %i.next = add nuw nsw i64 %i, 1
  %more = icmp slt i64 %i.next, %n
  br i1 %more, label %loop, label %done, !llvm.loop !1
done:
  ret void
}

!0 = distinct !{}
!1 = distinct !{!1, !2}
!2 = !{!"llvm.loop.parallel_accesses", !0}
