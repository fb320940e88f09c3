//! The bridge from loops over slices to candle's custom ops.

use candle_core::{
    CpuStorage, CustomOp1, CustomOp2, CustomOp3, Layout, Result, Shape, Storage, Tensor, bail,
};

/// A row-major matrix.
#[derive(Clone, Copy)]
pub struct Rows<'a> {
    pub data: &'a [f32],
    pub width: usize,
}

impl<'a> Rows<'a> {
    fn new(storage: &'a CpuStorage, layout: &Layout) -> Result<Self> {
        let (Some((start, end)), &[_, width]) = (layout.contiguous_offsets(), layout.dims()) else {
            bail!("expected a contiguous matrix, got {layout:?}")
        };
        Ok(Self { data: &storage.as_slice()?[start..end], width })
    }

    pub fn len(self) -> usize {
        self.data.len() / self.width
    }

    #[inline(always)]
    pub fn row(self, row: usize) -> &'a [f32] {
        &self.data[row * self.width..][..self.width]
    }
}

/// Reads matrices in place.
pub fn with_rows<R>(tensors: &[&Tensor], read: impl FnOnce(&[Rows]) -> R) -> Result<R> {
    let guards: Vec<_> = tensors.iter().map(|tensor| tensor.storage_and_layout()).collect();
    let rows = guards.iter().map(|(storage, layout)| match &**storage {
        Storage::Cpu(storage) => Rows::new(storage, layout),
        _ => bail!("expected a tensor on the CPU"),
    });
    Ok(read(&rows.collect::<Result<Vec<_>>>()?))
}

/// A differentiable function of one to three matrices.
pub trait Kernel: Sized + Send + Sync + 'static {
    /// The output and its width.
    fn forward(&self, inputs: &[Rows]) -> (Vec<f32>, usize);

    /// The gradient of each input, given that of the output.
    #[cfg(feature = "train")]
    fn backward(&self, inputs: &[Rows], gradient: Rows) -> Vec<Vec<f32>>;

    /// Runs the kernel as a candle op.
    fn apply(self, inputs: &[&Tensor]) -> Result<Tensor> {
        match *inputs {
            [a] => a.apply_op1(Op(self)),
            [a, b] => a.apply_op2(b, Op(self)),
            [a, b, c] => a.apply_op3(b, c, Op(self)),
            _ => bail!("an op takes one to three inputs"),
        }
    }
}

struct Op<K>(K);

type Output = Result<(CpuStorage, Shape)>;

impl<K: Kernel> Op<K> {
    fn run(&self, inputs: &[Rows]) -> Output {
        let (data, width) = self.0.forward(inputs);
        let shape = (data.len() / width, width).into();
        Ok((CpuStorage::F32(data), shape))
    }

    #[cfg(feature = "train")]
    fn gradients<const N: usize>(
        &self,
        inputs: [&Tensor; N],
        gradient: &Tensor,
    ) -> Result<[Option<Tensor>; N]> {
        let gradient = gradient.contiguous()?;
        let tensors = [&inputs[..], &[&gradient]].concat();
        let found = with_rows(&tensors, |rows| self.0.backward(&rows[..N], rows[N]))?;
        let mut gradients = [const { None }; N];
        for ((slot, data), input) in gradients.iter_mut().zip(found).zip(inputs) {
            *slot = Some(Tensor::from_vec(data, input.shape(), input.device())?);
        }
        Ok(gradients)
    }
}

impl<K: Kernel> CustomOp1 for Op<K> {
    fn name(&self) -> &'static str {
        std::any::type_name::<K>()
    }

    fn cpu_fwd(&self, a: &CpuStorage, layout: &Layout) -> Output {
        self.run(&[Rows::new(a, layout)?])
    }

    #[cfg(feature = "train")]
    fn bwd(&self, a: &Tensor, _: &Tensor, gradient: &Tensor) -> Result<Option<Tensor>> {
        self.gradients([a], gradient).map(|[a]| a)
    }
}

impl<K: Kernel> CustomOp2 for Op<K> {
    fn name(&self) -> &'static str {
        std::any::type_name::<K>()
    }

    fn cpu_fwd(&self, a: &CpuStorage, la: &Layout, b: &CpuStorage, lb: &Layout) -> Output {
        self.run(&[Rows::new(a, la)?, Rows::new(b, lb)?])
    }

    #[cfg(feature = "train")]
    fn bwd(
        &self,
        a: &Tensor,
        b: &Tensor,
        _: &Tensor,
        gradient: &Tensor,
    ) -> Result<(Option<Tensor>, Option<Tensor>)> {
        self.gradients([a, b], gradient).map(Into::into)
    }
}

impl<K: Kernel> CustomOp3 for Op<K> {
    fn name(&self) -> &'static str {
        std::any::type_name::<K>()
    }

    fn cpu_fwd(
        &self,
        a: &CpuStorage,
        la: &Layout,
        b: &CpuStorage,
        lb: &Layout,
        c: &CpuStorage,
        lc: &Layout,
    ) -> Output {
        self.run(&[Rows::new(a, la)?, Rows::new(b, lb)?, Rows::new(c, lc)?])
    }

    #[cfg(feature = "train")]
    fn bwd(
        &self,
        a: &Tensor,
        b: &Tensor,
        c: &Tensor,
        _: &Tensor,
        gradient: &Tensor,
    ) -> Result<(Option<Tensor>, Option<Tensor>, Option<Tensor>)> {
        self.gradients([a, b, c], gradient).map(Into::into)
    }
}
